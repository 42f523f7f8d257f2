"""What the pages show before a match: positions, form, what is at stake, and fair odds."""

from collections import defaultdict
from datetime import date, timedelta

from warehouse.connection import Connection, records
from warehouse.forecasts.targets import Targets, printed_chances
from warehouse.model import Floats
from warehouse.model.markets import price_markets
from warehouse.web.shooting import Json

_FORM = """
    select match_id, match_date, team_id, opponent, side, goals_for, goals_against, points
    from internal.team_results where team_id in (?, ?) and season = ? and match_date < ?
    qualify row_number() over (partition by team_id order by match_date desc) <= 5
    order by match_date
"""
_USUAL_TOTALS = (1.5, 2.5, 3.5)
_USUAL_HANDICAPS = 3
"""How many are shown: those nearest to an even bet."""
_LEAST_SWING = 0.02
_TARGET_NAMES = {
    "title_prob": "Title",
    "top_four_prob": "Top four",
    "play_off_prob": "Relegation play-off",
    "relegation_prob": "Relegation",
}


def standings(
    db: Connection, league: str, season: int, team_ids: list[int], day: date
) -> list[Json]:
    """Return each club's place in the table and its last five results, on the morning of a day."""
    query = "select team_id, position, played, points from league_table(?, ?, to_date := ?)"
    table = {row["team_id"]: row for row in records(db, query, league, season, day - timedelta(1))}
    form = records(db, _FORM, *team_ids, season, day)
    unplayed = {"position": None, "played": 0, "points": 0}
    return [
        table.get(team_id, unplayed) | {"form": [row for row in form if row["team_id"] == team_id]}
        for team_id in team_ids
    ]


def usual_markets(grid: Floats) -> list[Json]:
    """Return the rows of `markets` for the result, both to score, and the usual lines."""
    priced = price_markets(grid)
    is_handicap = priced["market"] == "asian_handicap"
    home_handicaps = priced[is_handicap & (priced["side"] == "home")].set_index("line")
    nearest_even = (home_handicaps["fair_odds"] - 2).abs().nsmallest(_USUAL_HANDICAPS).index
    is_usual = priced["market"].isin(("result", "both_to_score"))
    is_usual |= (priced["market"] == "totals") & priced["line"].isin(_USUAL_TOTALS)
    is_usual |= is_handicap & priced["line"].isin(nearest_even)
    usual = priced[is_usual].astype(object)
    return list(usual.where(usual.notna(), None).to_dict("records"))


def at_stake(stakes: list[Json], targets: Targets) -> dict[int, list[Json]]:
    """Return, for each match, the targets that its result bears on, the home club's first.

    Each has the club, the target's name, its printed chance after each outcome, and the swing.
    """
    by_club: dict[tuple[int, bool, str], dict[str, Json]] = defaultdict(dict)
    for row in stakes:
        comes_second = row["side"] == "away"
        by_club[row["match_id"], comes_second, row["team"]][row["outcome"]] = row
    by_match = defaultdict(list)
    for (match_id, _, team), outcomes in sorted(by_club.items()):
        printed = {outcome: printed_chances(row, targets) for outcome, row in outcomes.items()}
        for column in (column for column, positions in targets.items() if positions):
            swing = abs((outcomes["win"][column] or 0) - (outcomes["loss"][column] or 0))
            if swing >= _LEAST_SWING:
                after = {outcome: chances[column] for outcome, chances in printed.items()}
                about = {"team": team, "target": _TARGET_NAMES[column], "swing": swing}
                by_match[match_id].append(about | after)
    return dict(by_match)
