"""The next step for a warehouse that lacks something, chosen by what it does hold."""

from warehouse.connection import Connection, scalar

_RELIABLE_ATTEMPTS = """
    select count(*) from main.shots
    where not is_own_goal and match_id in (select match_id from main.matches where is_reliable)
"""


def reliable_attempt_count(db: Connection) -> int:
    """Count the attempts that an xG model would be fitted on."""
    return int(scalar(db, _RELIABLE_ATTEMPTS))


def how_to_get_xg(db: Connection) -> str:
    """Name the command that gives this warehouse its first xG model."""
    from warehouse.model.splits import MIN_ATTEMPTS  # it imports pandas, which is slow

    if reliable_attempt_count(db) >= MIN_ATTEMPTS:
        return "Run `shotbase model`."
    return "It needs more shots than are held. `shotbase run` downloads them, and fits xG."
