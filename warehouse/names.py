"""Leagues, seasons and categories as a reader would write them."""

import math
from functools import cache
from itertools import accumulate

_LEAGUES = {"EPL": "Premier League", "La_liga": "La Liga", "Demo": "Demo League"}
_EVERYDAY_NAMES = {
    "Alaves": "Alavés",
    "Almeria": "Almería",
    "Atletico Madrid": "Atlético Madrid",
    "Borussia M.Gladbach": "Borussia Mönchengladbach",
    "Cadiz": "Cádiz",
    "Cordoba": "Córdoba",
    "Deportivo La Coruna": "Deportivo La Coruña",
    "FC Cologne": "Köln",
    "FC Heidenheim": "Heidenheim",
    "Fortuna Duesseldorf": "Fortuna Düsseldorf",
    "Greuther Fuerth": "Greuther Fürth",
    "Leganes": "Leganés",
    "Malaga": "Málaga",
    "Nimes": "Nîmes",
    "Nuernberg": "Nürnberg",
    "Paris Saint Germain": "Paris Saint-Germain",
    "Parma Calcio 1913": "Parma",
    "RasenBallsport Leipzig": "RB Leipzig",
    "SD Huesca": "Huesca",
    "SPAL 2013": "SPAL",
    "Saint-Etienne": "Saint-Étienne",
    "Sporting Gijon": "Sporting Gijón",
    "West Bromwich Albion": "West Brom",
    "Wolverhampton Wanderers": "Wolves",
}
STATISTICS = {
    "goals": "Goals",
    "npxg": "xG without penalties",
    "attempts": "Shots",
    "xg_assisted": "xG assisted",
    "understat_xg_chain": "xG chain (Understat)",
    "understat_xg_buildup": "xG build-up (Understat)",
}
"""The statistics of `player_percentiles`, in the order in which they are shown."""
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


def percent(prob: float | None, is_settled: bool = False) -> str:
    """Write a chance as a whole percentage. It is 0% or 100% only if the matter is settled."""
    if prob is None or math.isnan(prob):
        return "–"
    return _as_percent(int(100 * prob + 0.5), is_settled)


def _as_percent(whole: int, is_settled: bool = False) -> str:
    if is_settled or 0 < whole < 100:
        return f"{whole}%"
    return "<1%" if whole == 0 else ">99%"


def percentages(home: float, draw: float, away: float) -> list[str]:
    """Write a match's three chances. They add up to 100, since the running total is rounded."""
    first, second = int(100 * home + 0.5), int(100 * (home + draw) + 0.5)
    return [_as_percent(whole) for whole in (first, second - first, 100 - second)]


def everyday_name(team: str) -> str:
    """Return a club's name as a newspaper prints it."""
    return _EVERYDAY_NAMES.get(team, team)


def span_name(first: int, last: int) -> str:
    return " to ".join(map(season_name, dict.fromkeys((first, last))))


def counted(number: int, noun: str, plural: str = "s") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}{plural}"
