"""Prefect flows, options and the command line: the wiring between `etl` and `warehouse`.

Start at `pipeline.py`, which has the whole night. Each flow is a thin module beside it.
"""
