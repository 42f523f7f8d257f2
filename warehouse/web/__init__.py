"""The pages, and the JSON API behind them. It only reads."""
