"""The files that the warehouse is built from, and the choice between versions of a match."""
