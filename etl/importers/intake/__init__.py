"""An import: finding the files, placing them, checking them for conflicts and archiving them."""
