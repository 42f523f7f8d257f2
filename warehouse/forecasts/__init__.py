"""Ratings and forecasts, against the database."""

DAYS_AHEAD = 14
"""How long before a fixture its forecast is first frozen."""
