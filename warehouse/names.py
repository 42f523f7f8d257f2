"""Leagues, seasons and categories as a reader would write them."""

from functools import cache
from itertools import accumulate

_LEAGUES = {"EPL": "Premier League", "La_liga": "La Liga", "Demo": "Demo League"}
_WORDS = {
    "direct_freekick": "Direct free kick",
    "throughball": "Through ball",
    "standard": "Dead ball",
    "missed_shots": "Missed",
    "saved_shot": "Saved",
    "blocked_shot": "Blocked",
    "xg_mismatch": "Understat’s xG does not add up",
    "goals_mismatch": "Goals missing",
    "not_fetched": "No shots yet",
    "shot_on_post": "Hit the post",
}


def league_name(slug: str) -> str:
    return _LEAGUES.get(slug, slug.replace("_", " "))


def season_name(start_year: int) -> str:
    return f"{start_year}/{(start_year + 1) % 100:02d}"


@cache
def in_words(category: str) -> str:
    return _WORDS.get(category, category.replace("_", " ").capitalize())


def shown_minute(stored: int) -> int:
    """The source counts from 0, and match reports from 1."""
    return stored + 1


def race_minutes(stored: list[int]) -> list[int]:
    """For a chart's axis. First-half stoppage time overlaps the second half, and is moved back."""
    return list(accumulate(map(shown_minute, reversed(stored)), min))[::-1]


def percentages(home: float, draw: float, away: float) -> list[int]:
    """Whole numbers that add up to 100, since it is the running total that is rounded."""
    first, second = int(100 * home + 0.5), int(100 * (home + draw) + 0.5)
    return [first, second - first, 100 - second]


def span_name(first: int, last: int) -> str:
    return " to ".join(map(season_name, dict.fromkeys((first, last))))


def counted(number: int, noun: str, plural: str = "s") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}{plural}"
