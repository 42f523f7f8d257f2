"""Reading the files that people already have, and those that the mirror sends.

- `formats` turns a file's bytes into a table, whatever the table is about.
- `layouts` turns a table, or Understat's JSON, into matches, fixture lists and results.
- `intake` is `shotbase import`: it finds the files, checks them against what is held, and archives
  them. Start at `intake/importing.py`.
- `home_files` reads the CSV files that a user keeps in the home.
"""
