"""Leagues and seasons, as the source names them and as people type them."""

import re
from datetime import date

TOP_FIVE = ("EPL", "La_liga", "Bundesliga", "Serie_A", "Ligue_1")
LEAGUE_BY_ID = {1: "EPL", 2: "Serie_A", 3: "Bundesliga", 4: "La_liga", 5: "Ligue_1", 6: "RFPL"}
SIMULATED_LEAGUE = "Demo"
FIRST_SEASON = 2014

LeagueSeason = tuple[str, int]

_SPELLINGS = {re.sub("_", "", slug.lower()): slug for slug in LEAGUE_BY_ID.values()} | {
    "premierleague": "EPL"
}


def league_slug(text: str) -> str:
    """The source's slug for `La liga`, `la_liga` and the like."""
    slug = _SPELLINGS.get(re.sub(r"^(eng|esp|ger|ita|fra)-|[\s_-]", "", text.lower()))
    if slug is None:
        known = ", ".join(LEAGUE_BY_ID.values())
        raise ValueError(f"unknown league {text!r}; the leagues are {known}")
    return slug


def parse_leagues(text: str) -> list[str]:
    return list(dict.fromkeys(league_slug(part) for part in text.split(",")))


def parse_season(text: str) -> int:
    """The start year of `2019`, `2019/20` or `2019/2020`."""
    found = re.fullmatch(r"(19\d\d|20\d\d)(?:/(\d\d|\d{4}))?", text.strip())
    if not found or (found[2] and not str(int(found[1]) + 1).endswith(found[2])):
        raise ValueError(f"{text!r} is not a season; write 2019 or 2019/20")
    if int(found[1]) < FIRST_SEASON:
        raise ValueError(f"Understat's seasons start in {FIRST_SEASON}, not {found[1]}")
    return int(found[1])


def parse_seasons(text: str, today: date) -> list[int]:
    """A comma-separated list of seasons and ranges. `2014-` runs to the season in progress."""
    seasons: set[int] = set()
    for part in text.split(","):
        start, dash, end = part.strip().partition("-")
        first = last = parse_season(start)
        if dash:
            last = parse_season(end) if end else max(first, season_in_progress(today))
        if last < first:
            raise ValueError(f"the range {part!r} runs backwards")
        seasons.update(range(first, last + 1))
    return sorted(seasons)


def season_in_progress(today: date) -> int:
    """The newest season worth asking for. A match's own season always comes from the source."""
    return today.year if today.month >= 7 else today.year - 1


def label(league: str, season: int) -> str:
    return f"{league} {season}/{(season + 1) % 100:02d}"


def seasons_in_words(seasons: list[int]) -> str:
    """`2019/20`, `2019/20 to 2022/23`, or a list where there are gaps."""
    names = [label("", season).strip() for season in seasons]
    is_run = len(seasons) > 2 and seasons[-1] - seasons[0] == len(seasons) - 1
    return f"{names[0]} to {names[-1]}" if is_run else ", ".join(names)
