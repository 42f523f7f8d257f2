"""From the bytes of a file to a table, and from its cells to numbers and dates."""
