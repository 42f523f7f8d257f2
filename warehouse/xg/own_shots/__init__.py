"""xG for a user's own table of shots, from any provider."""
