"""Measurements on the full data. See docs/performance.md."""
