"""Prefect flows, options and the command line: the wiring between `etl` and `warehouse`."""
