"""From a table or a payload to matches, fixture lists and results: a module for each layout."""
