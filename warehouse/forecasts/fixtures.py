"""Writing the ratings, the backtest, and the frozen forecasts for coming fixtures."""

from datetime import date, timedelta

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from warehouse.build import schema
from warehouse.connection import Connection, literal
from warehouse.errors import WarehouseError
from warehouse.home import Home, staged
from warehouse.model import Floats, ratings

DAYS_AHEAD = 14
SETTINGS = ratings.Settings()
_NAMES = ["match_id", "league", "season", "match_date", "home_team", "away_team"]
_EPOCH = date(2000, 1, 1)

# Never shot_xg, whose models have seen later matches, and never the source's own `forecast`.
_MATCHES = f"""
    with chains as (
        select match_id, side, 1 - product(1 - understat_xg order by shot_id) as xg, chain_id
        from main.shots join internal.shot_sequence using (shot_id)
        where match_id in (
            select match_id from main.matches where understat_home_xg is null and is_reliable
        )
        group by match_id, side, chain_id
    ),
    from_shots as (
        select match_id,
            sum(if(side = 'home', xg, 0) order by chain_id) as home_xg,
            sum(if(side = 'away', xg, 0) order by chain_id) as away_xg
        from chains group by match_id
    )
    select {", ".join(_NAMES)}, is_played, match_date - date '{_EPOCH}' as day,
        home_team_id as home_id, away_team_id as away_id,
        if(is_placeholder, null, home_goals) as home_goals,
        if(is_placeholder, null, away_goals) as away_goals,
        coalesce(understat_home_xg, home_xg) as home_xg,
        coalesce(understat_away_xg, away_xg) as away_xg
    from main.matches left join from_shots using (match_id)
    order by match_date, season, match_id
"""


def match_history(db: Connection) -> pd.DataFrame:
    return db.execute(_MATCHES).df()


def write_backtest(db: Connection, home: Home) -> None:
    """Remake `forecasts` from a walk through history and the frozen files, and the ratings."""
    for table in ("main.forecasts", "main.forecast_probabilities", "main.team_ratings"):
        schema.replace_rows(db, table, [])
    history = match_history(db)
    names = dict(db.execute("select team_id, team from main.teams").fetchall())
    for league, played in history[history["is_played"]].groupby("league"):
        expected, rated = ratings.walk(played, SETTINGS)
        rows, _ = _rows(played, expected)
        schema.insert(
            db, "main.forecasts", rows.assign(made_on=rows["match_date"], is_backtest=True)
        )
        labels = {"league": league, "rated_on": played["match_date"].max()}
        schema.insert(
            db, "main.team_ratings", rated.assign(team=rated["team_id"].map(names), **labels)
        )
    if files := sorted(home.forecasts.glob("[0-9]*.parquet")):
        _insert_frozen(db, [str(file) for file in files])
    schema.refresh(db, ["main.forecasts"])


def freeze_coming(db: Connection, home: Home, today: date) -> None:
    """Forecast the unplayed fixtures of the next two weeks, where that says something new."""
    window = f"match_date between date '{today}' and date '{today + timedelta(DAYS_AHEAD)}'"
    coming = db.execute(f"select match_id from main.matches where not is_played and {window}").df()
    if coming.empty:
        return
    history, day = match_history(db), (today - _EPOCH).days
    fixtures = history[history["match_id"].isin(coming["match_id"])].assign(day=day)
    earlier = history[history["is_played"] & (history["day"] < day)]
    made = []
    for league, due in fixtures.groupby("league"):
        expected, _ = ratings.walk(pd.concat([earlier[earlier["league"] == league], due]), SETTINGS)
        rows, grids = _rows(due, expected[-len(due) :])
        made.append(rows.assign(grid=[grid.ravel() for grid in grids]))
    db.register("made", pd.concat(made))
    db.execute(_NEWS.format(today=today))
    if db.execute("from news limit 1").fetchall():
        number = len(list(home.forecasts.glob(f"{today}_*.parquet")))
        file = home.forecasts / f"{today}_{number}.parquet"
        with staged(file) as draft:
            db.execute(f"copy news to {literal(draft)} (format parquet)")
        _insert_frozen(db, [str(file)])


_NEWS = """
    create or replace temp table news as
    with latest as (
        from main.forecasts where not is_backtest
        qualify made_on = max(made_on) over (partition by match_id)
    )
    select made.* replace (made.match_date::date as match_date), date '{today}' as made_on
    from made left join latest using (match_id)
    where latest.match_id is null or latest.made_on < date '{today}' and (
        latest.match_date != made.match_date
        or abs(latest.home_xg - made.home_xg) + abs(latest.away_xg - made.away_xg) > 1e-8
    )
    order by match_id
"""


def _rows(matches: pd.DataFrame, expected: Floats) -> tuple[pd.DataFrame, Floats]:
    grids = ratings.score_grids(expected, SETTINGS)
    named = matches[_NAMES].reset_index(drop=True)
    return named.join(ratings.summarise(expected, grids)), grids


def _insert_frozen(db: Connection, files: list[str]) -> None:
    # Not read_parquet, which would take brackets in the home's path for a pattern.
    db.register("frozen", pa.concat_tables(map(_read_frozen, files), promote_options="permissive"))
    db.execute("""
        insert into main.forecasts by name
        select * exclude (grid), false as is_backtest from frozen;
        insert into main.forecast_probabilities
        with cells as (
            select match_id, made_on, unnest(grid) as prob,
                generate_subscripts(grid, 1) - 1 as cell, sqrt(len(grid))::integer as size
            from frozen
        )
        select match_id, made_on, cell // size, cell % size, prob from cells where prob > 1e-9
    """)


def _read_frozen(file: str) -> pa.Table:
    try:
        return pq.ParquetFile(file).read()
    except pa.ArrowException as error:
        raise WarehouseError(
            f"The frozen forecasts in {file} are damaged ({error}). Restore the file from a "
            "backup, or delete it to go on without them."
        ) from None
