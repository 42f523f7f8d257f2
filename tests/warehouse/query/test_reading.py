import json
import re

import duckdb
import pandas as pd
import pytest
import sqlalchemy

import warehouse
from flows.cli.output import print_table
from tests.helpers import ROOT, cli, rows
from warehouse.database import definitions, dictionary, dictionary_page
from warehouse.home import FORMAT, HomeFolder


def test_a_connection_cannot_write(modelled):
    with warehouse.connect(modelled.path) as db, pytest.raises(duckdb.Error, match="read-only"):
        db.execute("delete from shots")


def test_a_new_connection_sees_the_latest_publish_while_an_old_one_is_open(modelled_copy):
    count = "select count(*) from runs"
    engine = warehouse.engine(modelled_copy.path)
    with warehouse.connect(modelled_copy.path) as old, engine.connect() as old_too:
        cli("rebuild", home=modelled_copy)
        assert old.execute(count).fetchall() == old_too.exec_driver_sql(count).fetchall() == [(1,)]
        assert rows(modelled_copy, count) == [(2,)]
        assert pd.read_sql(count, engine).iloc[0, 0] == 2


def test_reflection_has_columns_and_comments(modelled):
    engine = warehouse.engine(modelled.path)
    for name in ("shots", "shot_details"):
        table = sqlalchemy.Table(name, sqlalchemy.MetaData(), autoload_with=engine)
        assert table.comment == dictionary.about(name)
        assert table.c.minute.comment == dictionary.about_column(name, "minute")
        assert len(pd.read_sql(sqlalchemy.select(table).limit(3), engine)) == 3
    assert "matches" in sqlalchemy.inspect(engine).get_table_names()


def test_every_view_works_attached_under_another_name(modelled):
    with duckdb.connect() as db:
        db.execute(f"attach '{modelled.database}' as other (read_only)")
        empty = [
            n
            for n in definitions.public_tables_and_views()
            if not db.execute(f"from other.{n} limit 1").fetchall()
        ]
        tags = db.execute(
            "select tags from duckdb_databases() where database_name = 'other'"
        ).fetchall()
    assert empty == ["faulty_matches", "model_coefficients", "rulings"]
    assert tags[0][0]["storage_version"].startswith("v1.4.0")


def test_every_public_relation_and_column_has_its_comment(modelled):
    ours = "database_name = 'shotbase' and schema_name = 'main'"
    for kind in ("tables", "views", "columns", "functions"):
        found = rows(modelled, f"select comment from duckdb_{kind}() where {ours} and not internal")
        assert found
        assert all(comment for (comment,) in found), kind


def test_the_dictionary_describes_nothing_that_is_gone(modelled):
    used = {
        name
        for (name,) in rows(
            modelled, "select column_name from duckdb_columns() where database_name = 'shotbase'"
        )
    }
    assert set(dictionary.entries()["columns"]) <= used
    assert set(dictionary.entries()["relations"]) == {
        r.short_name for r in definitions.relations().values() if r.is_public
    }


def test_each_stated_key_is_a_key(modelled):
    for name in definitions.public_tables_and_views():
        if (key := dictionary.entries()["relations"][name]["key"]) != "none":
            assert not rows(
                modelled, f"select {key} from {name} group by all having count(*) > 1"
            ), name


def test_the_dictionary_page_is_current(modelled):
    with warehouse.connect(modelled.path) as db:
        page = dictionary_page.markdown(db)
    assert (ROOT / "docs/dictionary.md").read_text(encoding="utf-8") == page + "\n"


def test_the_cookbook_runs(modelled):
    queries = re.findall(
        r"```sql\n(.*?)```", (ROOT / "docs/cookbook.md").read_text(encoding="utf-8"), re.S
    )
    assert len(queries) >= 12
    # The questions name real clubs and seasons, which the simulated league lacks.
    ((team, player),) = rows(
        modelled,
        "select team, player from shots where player not like '%''%' and season = 2020 limit 1",
    )
    ((match_id,),) = rows(modelled, "select min(match_id) from shots")
    for query in queries:
        query = (
            re.sub(r"\b2015\b", "2020", query)
            .replace("2016-", "2021-")
            .replace("= 81", f"= {match_id}")
        )
        assert rows(modelled, query.replace("Leicester", team).replace("Harry Kane", player)), query


def test_a_newer_home_is_refused(tmp_path):
    (tmp_path / "home.json").write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(warehouse.WarehouseError, match="Upgrade Shotbase"):
        HomeFolder(tmp_path)


@pytest.mark.filterwarnings("ignore:pandas only supports")
def test_a_cursor_and_pandas_find_the_tables(modelled):
    with warehouse.connect(modelled.path) as db:
        assert db.cursor().execute("select count(*) from league_table('EPL', 2020)").fetchall() == [
            (12,)
        ]
        assert len(pd.read_sql("select * from shots limit 3", db)) == 3


def test_the_geometry_macros_work_attached(modelled):
    with duckdb.connect() as db:
        db.execute(f"attach '{modelled.database}' as w (read_only)")
        (row,) = db.execute(
            "select w.shot_distance_m(0.885, 0.5), w.main.shot_angle_rad(0.885, 0.5)"
        ).fetchall()
    assert row == pytest.approx((11, 0.64241), abs=1e-5)


def test_the_table_macros_work_attached_with_the_setting_for_dbt(modelled, tmp_path):
    assert "settings: {search_path: shotbase}" in (ROOT / "docs/reading.md").read_text("utf-8")
    with duckdb.connect(tmp_path / "models.duckdb") as db:
        db.execute(
            f"attach '{modelled.database}' as shotbase (read_only); set search_path = shotbase"
        )
        db.execute("create table models.main.players as from shotbase.player_totals()")
        db.execute("create table models.main.teams as from shotbase.league_table('EPL', 2020)")
        assert db.execute("select count(*) from models.main.teams").fetchall() == [(12,)]


@pytest.mark.parametrize("xg", ["shotbase", "blend", "understat"])
def test_the_table_and_the_scorelines_show_the_chosen_xg(modelled, xg):
    prefix = "" if xg == "shotbase" else f"{xg}_"
    query = f"select team, {prefix}xg_for, {prefix}xpts from league_table('EPL', 2020) limit 1"
    ((team, xg_for, xpts),) = rows(modelled, query)
    first = cli("table", "EPL", "2020/21", "--xg", xg, home=modelled).stdout.splitlines()[2]
    assert team in first and first.split()[-3::2] == [f"{xg_for:.1f}", f"{xpts:.1f}"]
    printed = cli("scorelines", "--last", 1, "--xg", xg, "--format", "json", home=modelled).stdout
    (row,) = json.loads(printed)
    query = f"select home_xg from scoreline_comparison where match_id = {row['match_id']} and xg_source = '{xg}'"
    assert row["home_xg"] == pytest.approx(rows(modelled, query)[0][0], abs=1e-4)


def test_a_wide_table_fits_the_screen_and_names_what_it_leaves_out(capsys):
    print_table(["one", "two", "three"], [["a" * 20, "b" * 15, "c"]], most_width=40)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].split() == ["one", "two"] and max(map(len, lines)) <= 40
    assert "Left out to fit the screen: three." in lines[4]


def test_status_starts_with_the_leagues_and_lists_every_season_only_on_request(modelled):
    brief, whole = (cli("status", *more, home=modelled).stdout for more in ((), ("--all",)))
    assert brief.splitlines()[2].startswith("EPL     2019/20 to 2021/22")
    assert "2020" not in brief.replace("2020-", "") and "\nEPL       2020" in whole
