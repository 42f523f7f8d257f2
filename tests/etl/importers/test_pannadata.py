"""pannadata's three tables: strict about meaning, and easy about form."""

import pandas as pd
import pytest

from etl.importers.errors import RefusedError
from etl.importers.formats.columnar import read_parquet
from etl.importers.layouts.pannadata import MatchRows, read_copy
from tests.copies import pannadata_tables, without_match

CLEAN = pannadata_tables()
MATCH, OTHER = (int(match_id) for match_id in CLEAN["metadata"]["understat_id"][:2])


def read(given, wanted=None):
    """Return the tables of the one league, and all that was said to be left out."""
    parts = {part: read_parquet(table.to_parquet()) for part, table in given.items()}
    match_rows = MatchRows.read(parts["metadata"])
    first, league = read_copy(match_rows, parts["shots"], parts["roster"], wanted)
    return league.tables, first.left_out + league.left_out


def ids(table):
    return set(table["match_id"].to_pylist())


def changed(part, **values):
    """The clean tables, with these values in the first row of one. That row is of MATCH."""
    given = pannadata_tables()
    for column, value in values.items():
        given[part][column] = given[part][column].mask(given[part].index == 0, value)
    return given


def as_numbers(table):
    is_number = [table[c].dropna().astype(str).str.fullmatch(r"[\d.]+").all() for c in table]
    return table.astype(dict.fromkeys(table.columns[is_number], float))


def test_the_clean_tables():
    held, left_out = read(CLEAN)
    assert left_out == []
    assert (len(held.match_rows), len(held.shots), len(held.line_ups)) == (24, len(CLEAN["shots"]), 24 * 22)  # fmt: skip
    row, fixture = CLEAN["metadata"].iloc[0], held.fixtures()[MATCH]
    assert (fixture.home_team_id, fixture.understat_away_xg) == (int(row.home_team_id), row.away_xg)
    assert (fixture.home_ppda, fixture.away_deep_completions) == (row.home_ppda, row.away_deep)
    assert held.line_ups["xGChain"][10].as_py() == 0.5


FORMS = {
    "numbers as numbers": as_numbers,
    "everything as text": lambda table: table.astype("string"),
    "other orders": lambda table: table.iloc[::-1, ::-1],
    "extra columns": lambda table: table.assign(is_home=True, season_input="1999"),
    "every match twice": lambda table: pd.concat(
        [table.assign(season_input="2019"), table.assign(season_input="2020")], ignore_index=True
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_other_forms_give_the_same(form):
    assert read({part: FORMS[form](table) for part, table in CLEAN.items()}) == read(CLEAN)


def test_only_the_wanted_seasons_are_read():
    held, _ = read(CLEAN, [("EPL", 2021), ("Serie_A", 2020)])
    assert set(held.shots["season"].to_pylist()) == {2021} and len(held.match_rows) == 12


def in_the_match(part, change, side=None):
    """The clean tables, with `change` applied to all the rows of MATCH in one."""
    table = pannadata_tables()[part]
    is_changed = (table["understat_id"] == str(MATCH)) & table["h_a"].isin(
        [side] if side else ["h", "a"]
    )
    return CLEAN | {part: pd.concat([change(table[is_changed]), table[~is_changed]])}


ODD_SHOTS = {
    "from their own half": in_the_match(
        "shots", lambda rows: rows.assign(x=rows["y"], y=rows["x"])
    ),
    "column 'minute': the value is missing": changed("shots", minute=None),
    "column 'x': 88 is not a fraction": changed("shots", x="88"),
    "column 'result'": changed("shots", result="Wonder"),
    "disagree about the clubs or the season": changed("shots", season="2021"),
    "where its row has": changed("metadata", home_shots=99),
    "it holds EPL": changed("metadata", home_team="Northby", away_team="Southby"),
    "the file has none": CLEAN | {"shots": without_match(CLEAN["shots"], MATCH)},
}


@pytest.mark.parametrize("cause", ODD_SHOTS)
def test_an_odd_shot_costs_its_match_its_shots_and_line_ups(cause):
    held, (said,) = read(ODD_SHOTS[cause])
    assert f"no shots for match {MATCH}" in said and cause in said
    assert ids(held.shots) == ids(held.line_ups) == ids(held.match_rows) - {MATCH}
    assert len(held.match_rows) == 24


def test_a_shot_with_no_match_id_is_missed_by_the_count():
    held, (said,) = read(changed("shots", match_id=None))
    assert "where its row has" in said and MATCH not in ids(held.shots)


def test_a_shot_id_in_two_matches_costs_both():
    other_shot = CLEAN["shots"]["id"][CLEAN["shots"]["match_id"] == str(OTHER)].iloc[0]
    held, left_out = read(changed("shots", id=other_shot))
    assert ids(held.match_rows) - ids(held.shots) == {MATCH, OTHER} and len(left_out) == 2


ODD_LINE_UPS = {
    "column 'time'": changed("roster", time="soon"),
    "column 'position'": changed("roster", position=None),
    "of other clubs": changed("roster", team_id="5"),
    "11 starters": CLEAN | {"roster": CLEAN["roster"][1:]},
    "there twice": changed("roster", player_id=CLEAN["roster"]["player_id"][1]),
    "minutes are not those": in_the_match("roster", lambda rows: rows.assign(time="0"), side="a"),
    "not those of one match": in_the_match("roster", lambda rows: rows.assign(time="120")),
    "took a shot": changed("shots", player_id="5"),
    "one side or both": CLEAN | {"roster": without_match(CLEAN["roster"], MATCH)},
}


@pytest.mark.parametrize("cause", ODD_LINE_UPS)
def test_an_odd_line_up_costs_only_that_line_up(cause):
    held, (said,) = read(ODD_LINE_UPS[cause])
    assert f"no line-ups for match {MATCH}" in said and cause in said
    assert ids(held.shots) - ids(held.line_ups) == {MATCH} and len(ids(held.shots)) == 24


ODD_ROWS = {
    "column 'home_xg'": changed("metadata", home_xg=None),
    "outside season 2020": changed("metadata", match_date="2015-01-01"),
    "has a club of Serie_A": changed("metadata", home_team="Lazio"),
    "two match rows": CLEAN
    | {"metadata": pd.concat([CLEAN["metadata"], CLEAN["metadata"][:1].assign(home_score=9)])},
    "the id 5, and not": changed("metadata", home_team_id="5"),
    "no match row": CLEAN | {"metadata": CLEAN["metadata"][1:]},
}


@pytest.mark.parametrize("cause", ODD_ROWS)
def test_a_match_without_a_usable_row_is_left_out(cause):
    held, (said,) = read(ODD_ROWS[cause])
    assert f"match {MATCH} is left out" in said and cause in said
    assert ids(held.shots) == ids(held.match_rows) and len(held.match_rows) == 23


def test_one_fixture_under_two_ids_is_left_out_under_both():
    rows = CLEAN["metadata"]
    held, left_out = read(
        CLEAN | {"metadata": pd.concat([rows, rows[:1].assign(understat_id="7")])}
    )
    assert len(left_out) == 2 and f"the ids {MATCH} and 7" in left_out[0]
    assert ids(held.match_rows).isdisjoint({MATCH, 7})


@pytest.mark.parametrize("ppda", [None, 0, float("inf")])
def test_a_side_may_have_no_ppda(ppda):
    held, left_out = read(changed("metadata", home_ppda=ppda))
    assert held.fixtures()[MATCH].home_ppda is None and left_out == []


@pytest.mark.parametrize(
    ("part", "spoil", "cause"),
    [
        ("shots", lambda table: table.assign(x=table["x"].astype(float) * 100), "rescaled"),
        ("shots", lambda table: table.assign(x=table["y"], y=table["x"]), "swapped"),
        ("roster", lambda table: table.drop(columns="time"), "no column for time"),
        ("metadata", lambda table: table.assign(home_shots=0), "do not fit their rows"),
        ("metadata", lambda table: table.assign(league="Eredivisie"), "unknown league"),
    ],
)
def test_a_fault_of_a_whole_table_refuses_the_copy(part, spoil, cause):
    with pytest.raises(RefusedError, match=cause):
        read(CLEAN | {part: spoil(CLEAN[part])})
