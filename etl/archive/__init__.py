"""The files that the warehouse is built from, and the choice between versions of the same data.

A *version* is one archived copy of a match, a fixture list or a season's results. The archive keeps
every version, and the `*_choice` modules decide which of them the warehouse holds.
"""
