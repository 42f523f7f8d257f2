"""What every run has: a lock, a record, logs, and a way to fail."""
