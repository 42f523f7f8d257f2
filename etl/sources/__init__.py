"""Fetching data over HTTP, into the archive."""
