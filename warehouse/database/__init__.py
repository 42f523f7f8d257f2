"""Making the DuckDB file: its relations, loading, checks, and the swap that publishes it."""
