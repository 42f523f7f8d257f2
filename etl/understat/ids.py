"""The ids of clubs and matches that Understat has not given one.

They are negative, so that they never clash with Understat's, and are the same in every home.
"""

import hashlib
import zlib

from etl.understat.clubs import name_key


def provisional_team_id(name: str) -> int:
    return -1 - zlib.crc32(name_key(name).encode())


def provisional_match_id(league: str, season: int, home_id: int | None, away_id: int | None) -> int:
    """Return an id of ten digits, which a spreadsheet leaves whole."""
    digest = hashlib.sha256(repr((league, season, home_id, away_id)).encode()).digest()
    return -(10**9) - int.from_bytes(digest) % (9 * 10**9)
