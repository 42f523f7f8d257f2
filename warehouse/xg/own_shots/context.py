"""The match around each of a user's shots: its minute, score, side, league and season."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from warehouse.connection import Connection, scalar
from warehouse.model import Ints
from warehouse.xg.own_shots import vocabulary
from warehouse.xg.own_shots.table import ShotTable
from warehouse.xg.store import Card
from warehouse.xg.what_if import USUAL_MINUTE


def read_context(db: Connection, table: ShotTable, card: Card) -> dict[str, Any]:
    """Return a column for each input about the match, with the usual value in each gap."""
    return {
        "side": _sides(table),
        "minute": _whole_numbers(table, "minute", 0, 200, USUAL_MINUTE),
        "lead_before": _whole_numbers(table, "lead_before", -50, 50, 0),
        "league": _leagues(db, table),
        "season": _seasons(table, card),
        "match_id": pa.array(table.values(table.column("match_id"), _match_id), pa.int64()),
    }


def _sides(table: ShotTable) -> pa.Array:
    meanings = vocabulary.meanings("side")
    sides = table.values(
        table.column("side"), lambda word: meanings[vocabulary.fold(word)], "is not home or away"
    )
    is_home = table.flags(table.column("is_home"))
    table.note_assumed("side", (sides.isna() & is_home.isna()).to_numpy())
    is_away = sides.eq("away") | (sides.isna() & is_home.eq(False))
    return pc.if_else(is_away.to_numpy(), "away", "home")


def _whole_numbers(table: ShotTable, name: str, lowest: int, highest: int, usual: int) -> Ints:
    numbers = table.numbers(table.column(name), lowest, highest)
    table.note_assumed(name, np.isnan(numbers))
    return np.asarray(np.nan_to_num(numbers, nan=usual), np.int64)


def _leagues(db: Connection, table: ShotTable) -> pa.Array:
    query = """
        select league from internal.known_leagues
        where internal.league_key(league) = internal.league_key(?)
    """
    leagues = table.values(table.column("league"), lambda name: scalar(db, query, str(name)))
    table.note_assumed("league", leagues.isna().to_numpy())
    return pa.array(leagues, pa.string())


def _seasons(table: ShotTable, card: Card) -> Ints:
    years = table.values(table.column("season"), _start_year, "is not a season")
    table.note_assumed("season", years.isna().to_numpy())
    numbers = years.to_numpy(float, na_value=card.last_season)
    return np.asarray(numbers.clip(card.first_season), np.int64)


def _start_year(season: object) -> int:
    """Read 2015, 2015/16, 15/16 or 1516. 2021 is taken for a year."""
    text = str(season).strip().removesuffix(".0")
    code = re.fullmatch(r"(\d\d)[-/]?(\d\d)", text)
    if code and int(code[1]) + 1 == int(code[2]) and text != "2021":
        return int(code[1]) + (1900 if int(code[1]) >= 70 else 2000)
    if not re.match(r"(19|20)\d\d", text):
        raise ValueError(text)
    return int(text[:4])


def _match_id(value: object) -> int | None:
    """Return an id that is a number. With None, for any other, the five folds are averaged."""
    text = str(value).removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 16 else None
