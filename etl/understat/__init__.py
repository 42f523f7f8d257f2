"""What Understat's data means: its payloads, fixtures, clubs, leagues and seasons."""
