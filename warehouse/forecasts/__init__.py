"""Ratings and forecasts, against the database."""
