"""A made-up league and a site that serves it, for the demo, tests and benchmarks."""
