"""From the source, or a user's files, to validated, archived, typed rows."""
