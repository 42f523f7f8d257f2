"""Charts that are fit to publish, and the look that the report shares with them."""
