"""From the files that people already have to archived lists and matches."""
