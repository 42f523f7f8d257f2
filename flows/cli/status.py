"""What `shotbase status` shows."""

from contextlib import suppress
from itertools import groupby
from typing import Any

import duckdb

from flows.cli.output import print_records, print_table, to_json
from flows.runs import records as run_records
from flows.runs.console import printable
from flows.runs.failures import RunError
from flows.runs.locks import is_held
from warehouse import connect
from warehouse.advice import how_to_get_xg
from warehouse.connection import records
from warehouse.home import HomeFolder, add_home_option
from warehouse.names import span_name

_RUNS_SHOWN = 10
_FAULTS_SHOWN = 25
_BRING_DATA = ("run", "ingest", "import")
_RESULTS_TO = "select league, max(match_date) from matches where is_played group by all order by 1"
_LISTS = {
    "coverage": "from coverage",
    "faulty_matches": "from faulty_matches",
    "disputed_scores": """
        select match_id, league, match_date, home_team, away_team,
            home_goals || '-' || away_goals as score, data_note
        from matches where disputed_score is not null order by match_date, match_id
    """,
}


def gather(home: HomeFolder) -> dict[str, Any]:
    """Return what `status` shows, as it is in JSON."""
    runs = _runs(home)
    state: dict[str, Any] = {"home": str(home.path), "is_simulated": home.is_simulated}
    state |= {"newest_match_date": None, "results_to": {}, "model_id": None}
    state |= {name: [] for name in _LISTS}
    if home.published_file or not runs:
        with connect(home.path) as db:
            state |= records(db, "select newest_match_date, model_id from freshness")[0]
            state["results_to"] = dict(db.execute(_RESULTS_TO).fetchall())
            for name, query in _LISTS.items():
                with suppress(duckdb.BinderException):  # an older version published it
                    state[name] = records(db, query)
    answers = (run["source_answered_at"] for run in runs)
    state["source_answered_at"] = max(filter(None, answers), default=None)
    return state | {"runs": list(reversed(runs[-_RUNS_SHOWN:]))}


def _runs(home: HomeFolder) -> list[dict[str, Any]]:
    """Read the runs from their files, which also know of those that could not publish."""
    runs = [record.row() for record in run_records.read_all(home)]
    if runs and runs[-1]["finished_at"] is None and is_held(home, "run"):
        runs[-1]["outcome"] = "running"
    return runs


def print_status(home: HomeFolder, as_json: bool, all_seasons: bool) -> None:
    state = gather(home)
    if as_json:
        print(to_json(state, indent=2))
        return
    if state["coverage"]:
        print_records(_by_league(state))
        print()
    answered = state["source_answered_at"]
    kind_of_data = " (simulated data)" if state["is_simulated"] else ""
    print(f"Home:                  {state['home']}{kind_of_data}")
    print(f"Shots held up to:      {state['newest_match_date'] or 'none'}")
    print(f"Source last answered:  {f'{answered:%Y-%m-%d %H:%M} UTC' if answered else 'never'}")
    print(f"xG model:              {state['model_id'] or _no_model(home)}")
    if all_seasons:
        _section("Seasons", state["coverage"])
    else:
        _section("Seasons that need attention (--all lists the rest)", _needing_attention(state))
    faults = state["faulty_matches"]
    title = "Faulty matches"
    if len(faults) > _FAULTS_SHOWN:
        title += f", the latest {_FAULTS_SHOWN} of {len(faults):,}"
    _section(title, faults[-_FAULTS_SHOWN:])
    if disputed := state["disputed_scores"]:
        _section("Scores that the sources disagree about", disputed[-_FAULTS_SHOWN:])
    shown = ("command", "outcome", "requests", "matches_fetched", "matches_loaded")
    _section(
        "Recent runs",
        [
            {"started (UTC)": f"{r['started_at']:%Y-%m-%d %H:%M}"} | {k: r[k] for k in shown}
            for r in state["runs"]
        ],
    )
    for name, title in (("message", "said"), ("warnings", "warned")):
        if state["runs"] and (text := state["runs"][0][name]):
            print(f"\nThe last run {title}:\n{printable(add_home_option(text, home.path))}")


def _by_league(state: dict[str, Any]) -> list[dict[str, Any]]:
    """Sum up each league's seasons. A warehouse of an older version has fewer columns."""
    lines = []
    for league, group in groupby(state["coverage"], lambda row: row["league"]):
        seasons = list(group)
        days_with_shots = [row["newest_match_date"] for row in seasons if row["newest_match_date"]]
        lines.append(
            {
                "league": league,
                "seasons": span_name(seasons[0]["season"], seasons[-1]["season"]),
                "played": sum(row["played"] for row in seasons),
                "shots": sum(row["shots"] for row in seasons),
                "line-ups": sum(row.get("with_line_up", 0) for row in seasons),
                "results to": state["results_to"].get(league),
                "shots to": max(days_with_shots, default=None),
            }
        )
    return lines


def _needing_attention(state: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the seasons that lack matches, or the shots of any. Faulty matches have a list."""
    lines = []
    for row in state["coverage"]:
        without_shots = row["not_fetched"] + row.get("result_only", 0)
        if row.get("missing") or without_shots:
            line = {name: row.get(name) for name in ("league", "season", "played", "missing")}
            lines.append(
                line | {"without shots": without_shots, "results to": row.get("results_to")}
            )
    return lines


def _no_model(home: HomeFolder) -> str:
    if not home.published_file:
        return "none"
    with connect(home.path) as db:
        return add_home_option(f"none. {how_to_get_xg(db)}", home.path)


def check_age(home: HomeFolder, days: float) -> None:
    """Fail unless a run has published within these days, even with problems.

    A rebuild, a model or an evaluation brings no data, so it does not count.
    """
    ends = [
        run.finished_at
        for run in run_records.read_all(home)
        if run.was_published and run.command in _BRING_DATA and run.finished_at
    ]
    if not ends:
        raise RunError("No run, ingest or import has published.")
    is_recent = (run_records.now() - max(ends)).total_seconds() <= days * 86_400
    if not is_recent:
        raise RunError(
            f"No run has published within --max-age {days:g}. "
            f"The last one did at {max(ends):%Y-%m-%d %H:%M} UTC."
        )


def _section(title: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        print(f"\n{title}")
        print_table(list(rows[0]), (list(row.values()) for row in rows))
    else:
        print(f"\n{title}: none")
