"""Fitting, storing, scoring and evaluating xG, against the database."""
