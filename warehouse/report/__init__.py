"""The model report: its charts, and the one page that holds them."""
