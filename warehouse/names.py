"""Leagues, seasons and categories as a reader would write them."""

from functools import cache

_LEAGUES = {"EPL": "Premier League", "La_liga": "La Liga", "Demo": "Demo League"}
_WORDS = {
    "direct_freekick": "Direct free kick",
    "throughball": "Through ball",
    "standard": "Dead ball",
    "missed_shots": "Missed",
    "saved_shot": "Saved",
    "blocked_shot": "Blocked",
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
