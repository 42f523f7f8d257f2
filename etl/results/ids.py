"""The id of a match that Understat has not given one."""

import hashlib

from etl.understat.fixtures import Fixture


def result_id(fixture: Fixture) -> int:
    """Negative, and the same in every home. Ten digits, which a spreadsheet leaves whole."""
    key = fixture.league, fixture.season, fixture.home_team_id, fixture.away_team_id
    return -(10**9) - int.from_bytes(hashlib.sha256(repr(key).encode()).digest()) % (9 * 10**9)
