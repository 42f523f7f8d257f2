"""Leagues and seasons, as the source names them and as people type them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date

TOP_FIVE = ("EPL", "La_liga", "Bundesliga", "Serie_A", "Ligue_1")
LEAGUE_BY_ID = {1: "EPL", 2: "Serie_A", 3: "Bundesliga", 4: "La_liga", 5: "Ligue_1", 6: "RFPL"}
SIMULATED_LEAGUE = "Demo"
FIRST_SEASON = 2014

LeagueSeason = tuple[str, int]

_SPELLINGS = {slug.lower().replace("_", ""): slug for slug in LEAGUE_BY_ID.values()}
_SPELLINGS["premierleague"] = "EPL"


def league_slug(text: str) -> str:
    """Return the source's slug for `La liga`, `la_liga` and the like."""
    slug = _SPELLINGS.get(re.sub(r"^(eng|esp|ger|ita|fra)-|[\s_-]", "", text.lower()))
    if slug is None:
        known = ", ".join(LEAGUE_BY_ID.values())
        raise ValueError(f"unknown league {text!r}; the leagues are {known}")
    return slug


def parse_leagues(text: str) -> list[str]:
    return list(dict.fromkeys(league_slug(part) for part in text.split(",")))


def parse_season(text: str) -> int:
    """Return the start year of `2019`, `2019/20` or `2019/2020`."""
    found = re.fullmatch(r"(19\d\d|20\d\d)(?:/(\d\d|\d{4}))?", text.strip())
    if not found or (found[2] and not str(int(found[1]) + 1).endswith(found[2])):
        raise ValueError(f"{text!r} is not a season; write 2019 or 2019/20")
    if int(found[1]) < FIRST_SEASON:
        raise ValueError(f"Understat's seasons start in {FIRST_SEASON}, not {found[1]}")
    return int(found[1])


def parse_seasons(text: str, today: date) -> list[int]:
    """Read a comma-separated list of seasons and ranges. `2014-` runs to the one in progress."""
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
    """Return the newest season worth asking for. It never decides a match's own season."""
    return today.year if today.month >= 7 else today.year - 1


def has_surely_begun(season: int, today: date) -> bool:
    """Whether it is late enough that a source which lacks this season is at fault."""
    return today >= date(season, 10, 1)


def season_name(season: int) -> str:
    return f"{season}/{(season + 1) % 100:02d}"


def label(league: str, season: int) -> str:
    return f"{league} {season_name(season)}"


def seasons_in_words(keys: Iterable[LeagueSeason]) -> str:
    """Name many seasons briefly, as in `2019/20 to 2022/23 of EPL, La_liga; 2014/15 of Serie_A`."""
    seasons_of = defaultdict(list)
    for league, season in keys:
        seasons_of[league].append(season)
    leagues_with = defaultdict(list)
    for league, seasons in seasons_of.items():
        names = [season_name(season) for season in sorted(seasons)]
        is_unbroken = len(seasons) > 2 and max(seasons) - min(seasons) == len(seasons) - 1
        words = f"{names[0]} to {names[-1]}" if is_unbroken else ", ".join(names)
        leagues_with[words].append(league)
    return "; ".join(f"{words} of {', '.join(leagues)}" for words, leagues in leagues_with.items())
