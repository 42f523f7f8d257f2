"""The steps of the pipeline, and what every run has: a lock, a record and logs."""
