"""Each kind of row as a person reads it in a terminal: a few columns, by their headings."""

from typing import Any

from warehouse.forecasts.targets import Targets, printed_chances
from warehouse.names import percent, percentages

Row = dict[str, Any]

_TARGET_HEADINGS = {
    "title_prob": "title",
    "top_four_prob": "top four",
    "play_off_prob": "play-off",
    "relegation_prob": "relegation",
}
_OUTCOMES_HEADING = "   H    D    A"
_UNDERSTATS_OUTCOMES_HEADING = _OUTCOMES_HEADING[1:]  # a row cannot have one heading twice


def _outcomes(row: Row, prefix: str = "") -> list[str]:
    return percentages(*(row[f"{prefix}{name}_prob"] for name in ("home_win", "draw", "away_win")))


def _aligned(percents: list[str]) -> str:
    return " ".join(f"{text:>4}" for text in percents)


def _pair(row: Row, name: str, *, prefix: str = "", form: str = "") -> str:
    return f"{row[f'{prefix}home_{name}']:{form}}-{row[f'{prefix}away_{name}']:{form}}"


def _rounded(value: float | None, places: int) -> str:
    return "" if value is None else f"{value:.{places}f}"


def scoreline(row: Row) -> Row:
    source = row.get("xg_source")
    shown = {
        "match": row["match_id"],
        "date": row["match_date"],
        "home": row["home_team"],
        "away": row["away_team"],
        "score": _pair(row, "goals"),
        f"{source} xG" if source else "xG": _pair(row, "xg", form=".2f"),
        _OUTCOMES_HEADING: _aligned(_outcomes(row)),
        "likeliest": _pair(row, "goals", prefix="likeliest_"),
    }
    if source != "understat":
        shown["Understat"] = _pair(row, "xg", prefix="understat_", form=".2f")
        shown[_UNDERSTATS_OUTCOMES_HEADING] = _aligned(_outcomes(row, "understat_"))
    return shown | {"fault": None if row["data_status"] == "complete" else row["data_status"]}


def _forecast_figures(row: Row) -> Row:
    home, _, away = outcomes = _outcomes(row)
    if row["home_win_prob"] >= row["away_win_prob"]:
        favourite = f"{row['home_team']} {home}"
    else:
        favourite = f"{row['away_team']} {away}"
    return {
        "home": row["home_team"],
        "away": row["away_team"],
        "favourite": favourite,
        _OUTCOMES_HEADING: _aligned(outcomes),
        "goals": _pair(row, "xg", form=".1f"),
        "over 2.5": percent(row["over_2_5_prob"]),
        "both score": percent(row["both_score_prob"]),
    }


def forecast(row: Row) -> Row:
    return {"match": row["match_id"], "date": row["match_date"]} | _forecast_figures(row)


def prediction(row: Row) -> Row:
    more = {"likeliest scores": row["likeliest_scores"], "results_to": row["rated_on"]}
    return _forecast_figures(row) | more


def market(row: Row) -> Row:
    """An away handicap is shown as a bookmaker would, from the away club's side."""
    line = "" if row["line"] is None else f"{row['line']:g}"
    if row["market"] == "asian_handicap" and row["line"]:
        line = f"{row['line'] if row['side'] == 'home' else -row['line']:+g}"
    return {
        "market": row["market"],
        "bet": f"{row['side']} {line}",
        "prob": row["prob"],
        "push_prob": row["push_prob"] or None,
        "fair odds": _rounded(row["fair_odds"], 2),
    }


def _chances(row: Row, targets: Targets) -> Row:
    return {_TARGET_HEADINGS[name]: text for name, text in printed_chances(row, targets).items()}


def season_chances(row: Row, targets: Targets) -> Row:
    shown: Row = {name: row[name] for name in ("as_of", "team", "played", "points") if name in row}
    shown["final points"] = _rounded(row["expected_points"], 1)
    shown["80% range"] = f"{row['points_low']}-{row['points_high']}"
    return shown | _chances(row, targets) | {"results_to": row["results_to"]}


def stake(row: Row, targets: Targets) -> Row:
    shown = {
        "date": row["match_date"],
        "team": row["team"],
        "opponent": f"{row['opponent']} ({row['side']})",
        "outcome": row["outcome"],
        "chance": percent(row["outcome_prob"]),
    }
    return shown | _chances(row, targets)


def standing(row: Row) -> Row:
    shown = {"#": row["position"], "team": row["team"]}
    shown |= {"P": row["played"], "W": row["won"], "D": row["drawn"], "L": row["lost"]}
    shown |= {"F": row["goals_for"], "A": row["goals_against"], "GD": row["goal_difference"]}
    shown["Pts"] = row["points"]
    for heading, name in (("xG", "xg_for"), ("xGA", "xg_against"), ("xPts", "xpts")):
        shown[heading] = _rounded(row[name], 1)
    notes = []
    if row["points_deducted"]:
        notes.append(f"{-row['points_deducted']:+d} by ruling")
    if row["missing"]:
        notes.append(f"{row['missing']} missing")
    if 0 < row["matches_with_xg"] < row["played"]:
        notes.append(f"xG from {row['matches_with_xg']} matches")
    return shown | {"note": ", ".join(notes)}
