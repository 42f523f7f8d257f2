"""The `matches`, `shots` and `appearances` files of `shotbase export`, as the source's payloads."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter

from etl.archive.rows import APPEARANCE_COLUMNS, SHOT_COLUMNS
from etl.importers.found import Found, FoundList, FoundMatch, real_league
from etl.importers.result_table import read_result_table
from etl.importers.shot_table import read_shots
from etl.importers.tables import Table
from etl.results.season_file import AWARDED
from etl.understat import payloads
from etl.understat.payloads import MATCH, LineUps
from etl.understat.scope import parse_season

_SIDES = {"home": "h", "away": "a"}
_FROM_MATCHES = {
    "league": "league", "season": "season", "date": "source_time",
    "h_team": "home_team", "a_team": "away_team", "h_goals": "home_goals", "a_goals": "away_goals",
}  # fmt: skip
_SIGNATURES = {
    # It has every column of `shots` but leaves out own goals, so it is told apart first.
    "shot_details": {"shot_id", "understat_xg", "blend_xg", "opponent"},
    "scorelines or forecasts": {"match_id", "match_date", "home_xg", "likeliest_home_goals"},
    "scoreline_summaries": {"match_id", "match_date", "real_score_prob"},
    "shots": {column for _, column, _, _ in SHOT_COLUMNS},
    "appearances": {"team_id", *(column for _, column, _, _ in APPEARANCE_COLUMNS)}
    - {"understat_xg_chain", "understat_xg_buildup"},  # which an export of 0.2.0 lacks
    "matches": {
        *("match_id", "is_played", *_FROM_MATCHES.values()),
        *(f"{side}_{name}" for side in _SIDES for name in ("team_id", "ppda", "deep_completions")),
        *(f"understat_{side}_{name}" for side in _SIDES for name in ("xg", "win_prob")),
        "understat_draw_prob",
    },
}
_LINE_UPS = TypeAdapter(dict[int, LineUps])


def relation_of(names: Iterable[str]) -> str | None:
    present = set(names)
    return next((name for name, needed in _SIGNATURES.items() if needed <= present), None)


def without_guards(table: Table) -> Table:
    """Takes off the apostrophe that kept a name from being a formula in CSV."""
    guarded = r"^'('*[=+\-@\t\r])"
    columns = [pc.replace_substring_regex(column, guarded, r"\1") for column in table.columns]
    return replace(table, columns=columns)


def read_matches(table: Table) -> Found:
    leagues = table.convert(table.names.index("league"), real_league, pa.string()).to_pylist()
    seasons = table.convert(table.names.index("season"), parse_season, pa.int32()).to_pylist()
    lists: dict[tuple[str, int], dict[str, Any]] = defaultdict(lambda: {"dates": [], "teams": {}})
    others = []
    for place, (league, season, row) in enumerate(
        zip(leagues, seasons, table.records(), strict=True)
    ):
        is_played = row["is_played"].lower() == "true"
        if row.get("source", "understat") != "understat" or row.get("called_off"):
            is_played = False  # as far as Understat knows
            others.append(place)
        # The rest were known only by their shots, or are not Understat's.
        if (not is_played or row["understat_home_xg"]) and not row["match_id"].startswith("-"):
            _add_listing(lists[league, season], row, is_played)
    found = (
        _results(table.filter(pa.array(np.isin(range(len(leagues)), others))))
        if others
        else Found()
    )
    for key, content in lists.items():
        payload = json.dumps(content).encode()
        found.lists.append(FoundList(payload, payloads.parse(payloads.LEAGUE, payload), *key))
    return found


def _results(matches: Table) -> Found:
    """The rows that came from openfootball, or from a table of results."""
    own = {name: matches.text(place) for place, name in enumerate(matches.names)}
    is_awarded = pc.equal(pc.utf8_lower(own["is_placeholder"]), "true")
    own["status"] = pc.if_else(is_awarded, AWARDED, own.pop("called_off"))
    own["match_date"] = own["source_time"]
    return read_result_table(replace(matches, names=[*own], columns=[*own.values()]), None)


def _add_listing(content: dict[str, Any], row: dict[str, str], is_played: bool) -> None:
    entry: dict[str, Any] = {"id": row["match_id"], "isResult": is_played, "goals": {}, "xG": {}}
    entry["datetime"] = row["source_time"]
    if row["understat_draw_prob"]:
        outcomes = {"w": "home_win", "d": "draw", "l": "away_win"}
        entry["forecast"] = {key: row[f"understat_{name}_prob"] for key, name in outcomes.items()}
    for side, key in _SIDES.items():
        team_id = row[f"{side}_team_id"]
        entry[key] = {"id": team_id, "title": row[f"{side}_team"]}
        entry["goals"][key] = row[f"{side}_goals"] or None
        entry["xG"][key] = row[f"understat_{side}_xg"] or None
        if deep := row[f"{side}_deep_completions"]:
            ppda = {"att": row[f"{side}_ppda"] or 0, "def": int(bool(row[f"{side}_ppda"]))}
            team = content["teams"].setdefault(team_id, {"id": team_id, "history": []})
            team["history"].append({"date": row["source_time"], "ppda": ppda, "deep": deep})
    content["dates"].append(entry)


def read_shots_with(shots: Table, matches: Table, appearances: Table | None) -> Found:
    own, theirs = (dict(zip(t.names, t.columns, strict=True)) for t in (shots, matches))
    match_rows = pc.index_in(own["match_id"], theirs["match_id"])
    if match_rows.null_count:
        row, column = match_rows.is_null().index(True).as_py(), shots.names.index("match_id")
        raise shots.refusal(row, column, "this match is not in the export's matches file")
    columns = {field: own[column] for field, column, _, _ in SHOT_COLUMNS}
    columns |= {field: theirs[column].take(match_rows) for field, column in _FROM_MATCHES.items()}
    table = replace(shots, names=[*columns], columns=[*columns.values()], ends_abruptly=False)
    line_ups: dict[str, Any] = defaultdict(lambda: {"h": {}, "a": {}})
    for row in appearances.records() if appearances else ():
        entry = {field: row.get(column) or None for field, column, _, _ in APPEARANCE_COLUMNS}
        entry |= {"id": row["player_id"], "team_id": row["team_id"]}
        line_ups[row["match_id"]][_SIDES.get(row["side"], "h")][row["player_id"]] = entry
    return _with_line_ups(read_shots(table), payloads.parse(_LINE_UPS, line_ups))


def _with_line_ups(found: Found, line_ups: dict[int, LineUps]) -> Found:
    if not line_ups:
        return found
    assert found.tables
    for place, (match_id, match) in enumerate(found.tables.matches()):
        if match_id in line_ups:
            match["rosters"], league = line_ups[match_id], found.matches[place].league
            found.matches[place] = FoundMatch.of(match, match_id, MATCH.dump_json(match), league)
    return found
