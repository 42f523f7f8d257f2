"""The small CSV files that a user keeps in the home."""
