"""Results and fixtures without shots, from openfootball or from a user's table."""
