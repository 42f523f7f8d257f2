"""The `matches`, `shots` and `appearances` files of `shotbase export`, as the source's payloads."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter

from etl.archive.warehouse_rows import APPEARANCE_COLUMNS, SHOT_COLUMNS
from etl.importers.contents import Contents, FoundList, FoundMatch, real_league
from etl.importers.formats.table import Table
from etl.importers.layouts.result_table import read_result_table
from etl.importers.layouts.shot_table import read_shots
from etl.results.statuses import MatchState
from etl.understat import payloads
from etl.understat.payloads import MATCH, LineUps
from etl.understat.scope import LeagueSeason, parse_season

_SIDES = {"home": "h", "away": "a"}
# The fields that the source repeats in each shot, and their columns in `matches`.
_FROM_MATCHES = {
    "league": "league",
    "season": "season",
    "date": "source_time",
    "h_team": "home_team",
    "a_team": "away_team",
    "h_goals": "home_goals",
    "a_goals": "away_goals",
}
# The columns by which each exported relation is known. The first that fits counts.
_SIGNATURES = {
    # It has every column of `shots`, but leaves out own goals.
    "shot_details": {"shot_id", "understat_xg", "blend_xg", "opponent"},
    "scorelines or forecasts": {"match_id", "match_date", "home_xg", "likeliest_home_goals"},
    "scoreline_summaries": {"match_id", "match_date", "real_score_prob"},
    "shots": {column.name for column in SHOT_COLUMNS},
    "appearances": {"team_id", *(column.name for column in APPEARANCE_COLUMNS)}
    - {"understat_xg_chain", "understat_xg_buildup"},  # which an export of 0.2.0 lacks
    "matches": {
        *("match_id", "is_played", "understat_draw_prob", *_FROM_MATCHES.values()),
        *(f"{side}_{name}" for side in _SIDES for name in ("team_id", "ppda", "deep_completions")),
        *(f"understat_{side}_{name}" for side in _SIDES for name in ("xg", "win_prob")),
    },
}
_LINE_UPS = TypeAdapter(dict[int, LineUps])


def relation_of(names: Iterable[str]) -> str | None:
    """Tell which exported relation has these columns, if any does."""
    present = set(names)
    return next((name for name, needed in _SIGNATURES.items() if needed <= present), None)


def without_formula_guards(table: Table) -> Table:
    """Take off the apostrophes that keep text in an exported CSV file from being a formula."""
    guarded = r"^'('*[=+\-@\t\r])"
    columns = [pc.replace_substring_regex(column, guarded, r"\1") for column in table.columns]
    return replace(table, columns=columns)


def read_matches(table: Table) -> Contents:
    """Read `matches` as Understat's fixture lists, and as results for what came from elsewhere."""
    leagues = table.convert(table.names.index("league"), real_league, pa.string()).to_pylist()
    seasons = table.convert(table.names.index("season"), parse_season, pa.int32()).to_pylist()
    lists: dict[LeagueSeason, dict[str, Any]] = defaultdict(lambda: {"dates": [], "teams": {}})
    from_elsewhere = []
    for league, season, row in zip(leagues, seasons, table.records(), strict=True):
        is_understats = row.get("source", "understat") == "understat" and not row.get("called_off")
        from_elsewhere.append(not is_understats)
        is_listed_as_played = is_understats and row["is_played"].lower() == "true"
        is_known_only_by_shots = is_listed_as_played and not row["understat_home_xg"]
        has_provisional_id = row["match_id"].startswith("-")
        if not is_known_only_by_shots and not has_provisional_id:
            _add_listing(lists[league, season], row, is_listed_as_played)
    contents = Contents()
    if any(from_elsewhere):
        contents = _as_results(table.filter(pa.array(from_elsewhere)))
    for key, league_data in lists.items():
        payload = json.dumps(league_data).encode()
        contents.lists.append(FoundList(payload, payloads.parse(payloads.LEAGUE, payload), *key))
    return contents


def _as_results(matches: Table) -> Contents:
    columns = {name: matches.text(column) for column, name in enumerate(matches.names)}
    is_awarded = pc.equal(pc.utf8_lower(columns["is_placeholder"]), "true")
    columns["status"] = pc.if_else(is_awarded, MatchState.AWARDED.value, columns.pop("called_off"))
    columns["match_date"] = columns["source_time"]
    results = replace(matches, names=list(columns), columns=list(columns.values()))
    return read_result_table(results, None)


def _add_listing(league_data: dict[str, Any], row: dict[str, str], is_played: bool) -> None:
    """Add one match to a league's payload, with its pressing figures in its clubs' histories."""
    listing: dict[str, Any] = {"id": row["match_id"], "isResult": is_played, "goals": {}, "xG": {}}
    listing["datetime"] = row["source_time"]
    if row["understat_draw_prob"]:
        outcomes = {"w": "home_win", "d": "draw", "l": "away_win"}
        listing["forecast"] = {key: row[f"understat_{name}_prob"] for key, name in outcomes.items()}
    for side, key in _SIDES.items():
        team_id = row[f"{side}_team_id"]
        listing[key] = {"id": team_id, "title": row[f"{side}_team"]}
        listing["goals"][key] = row[f"{side}_goals"] or None
        listing["xG"][key] = row[f"understat_{side}_xg"] or None
        deep, ppda = row[f"{side}_deep_completions"], row[f"{side}_ppda"]
        if deep:
            fraction = {"att": ppda, "def": 1} if ppda else {"att": 0, "def": 0}
            team = league_data["teams"].setdefault(team_id, {"id": team_id, "history": []})
            team["history"].append({"date": row["source_time"], "ppda": fraction, "deep": deep})
    league_data["dates"].append(listing)


def read_exported_shots(shots: Table, matches: Table, appearances: Table | None) -> Contents:
    """Read `shots`, with each one's clubs and date from `matches`, and any line-ups."""
    shot_columns = dict(zip(shots.names, shots.columns, strict=True))
    match_columns = dict(zip(matches.names, matches.columns, strict=True))
    match_rows = pc.index_in(shot_columns["match_id"], match_columns["match_id"])
    if match_rows.null_count:
        row, column = match_rows.is_null().index(True).as_py(), shots.names.index("match_id")
        raise shots.refusal(row, column, "this match is not in the export's matches file")
    fields = {column.field: shot_columns[column.name] for column in SHOT_COLUMNS}
    fields |= {field: match_columns[name].take(match_rows) for field, name in _FROM_MATCHES.items()}
    contents = read_shots(
        replace(shots, names=list(fields), columns=list(fields.values()), ends_abruptly=False)
    )
    if appearances:
        _add_line_ups(contents, _read_line_ups(appearances))
    return contents


def _read_line_ups(appearances: Table) -> dict[int, LineUps]:
    line_ups: dict[str, Any] = defaultdict(lambda: {"h": {}, "a": {}})
    for row in appearances.records():
        entry = {column.field: row.get(column.name) or None for column in APPEARANCE_COLUMNS}
        entry |= {"id": row["player_id"], "team_id": row["team_id"]}
        line_ups[row["match_id"]][_SIDES.get(row["side"], "h")][row["player_id"]] = entry
    return payloads.parse(_LINE_UPS, line_ups)


def _add_line_ups(contents: Contents, line_ups: dict[int, LineUps]) -> None:
    """Turn each match that has a line-up into a payload of its own, with both."""
    assert contents.tables
    for index, (match_id, match) in enumerate(contents.tables.matches()):
        if match_id in line_ups:
            match["rosters"], league = line_ups[match_id], contents.matches[index].league
            contents.matches[index] = FoundMatch.of(match, match_id, MATCH.dump_json(match), league)
