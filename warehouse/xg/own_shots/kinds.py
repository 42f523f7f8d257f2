"""The situation, body part, last action and assist of a user's shots, from words or from flags."""

from collections import Counter

import numpy as np
import pandas as pd

from warehouse.connection import Connection, scalar
from warehouse.model import Mask
from warehouse.xg.kinds import Kind, Kinds
from warehouse.xg.own_shots import vocabulary
from warehouse.xg.own_shots.table import ShotTable
from warehouse.xg.own_shots.vocabulary import ANY_FOOT, fold

_MUST_AGREE = ("penalty", "head")
"""A flag for one of these values refuses a row whose word says otherwise."""


def read_own_goals(table: ShotTable) -> Mask:
    results = table.values(table.column("result"), fold)
    flags = _flag_columns(table, "result").values()
    return np.asarray(np.any([results.eq("owngoal"), *(table.flags(c).eq(True) for c in flags)], 0))


def read_kinds(db: Connection, table: ShotTable) -> tuple[pd.DataFrame, dict[str, int]]:
    """Return each shot's kind, with the commonest values in its gaps.

    Also return how many rows have each last action that we do not know. Those count as gaps.
    """
    columns = {name: table.column(name) for name in ("situation", "body_part")}
    _add_the_shot_type(table, columns)
    stated = pd.DataFrame({name: _known_words(db, table, name, columns[name]) for name in columns})
    stated["last_action"], unknown_actions = _last_actions(db, table)
    for name in ("situation", "body_part", "last_action"):
        stated[name] = _filled_from_flags(table, name, stated[name])
    stated["is_assisted"] = _assists(table)
    is_any_foot = stated["body_part"].eq(ANY_FOOT)
    stated.loc[is_any_foot, "body_part"] = "right_foot"
    for name in stated:
        table.note_assumed(name, stated[name].isna().to_numpy())
    table.note_assumed("foot", is_any_foot.to_numpy())
    return _completed(stated, Kinds(db)), unknown_actions


def _add_the_shot_type(table: ShotTable, columns: dict[str, pd.Series | None]) -> None:
    """Understat's shotType is the body part, and StatsBomb's shot_type is the situation."""
    column = table.find(["shottype"])
    if column is None:
        return
    words = {fold(word) for word in column.dropna().unique()}
    name = "body_part" if words.isdisjoint(vocabulary.meanings("situation")) else "situation"
    if columns[name] is None:
        columns[name] = column
        table.note_used(name, column)


def _meanings(db: Connection, name: str) -> dict[str, str]:
    return vocabulary.meanings(name, scalar(db, f"select list(distinct {name}) from shots") or ())


def _known_words(
    db: Connection, table: ShotTable, name: str, column: pd.Series | None
) -> pd.Series:
    meanings = _meanings(db, name)
    cause = f"is not one of {', '.join(sorted(set(meanings.values())))}"
    return table.values(column, lambda word: meanings[fold(word)], cause)


def _last_actions(db: Connection, table: ShotTable) -> tuple[pd.Series, dict[str, int]]:
    column, meanings = table.column("last_action"), _meanings(db, "last_action")
    words = table.values(column, str)
    actions = table.values(column, lambda word: meanings.get(fold(word)))
    unknown = Counter(words[words.notna() & actions.isna()])
    if column is not None and column.name == "lastAction":
        actions[words.isna()] = "none"  # pandas reads Understat's `None` as a missing value
    return actions, dict(unknown.most_common())


def _flag_columns(table: ShotTable, name: str) -> dict[str, pd.Series]:
    """Return the column that flags each value of this input, for those that have one."""
    columns = {}
    for value in vocabulary.FLAG_NAMES[name]:
        column = table.find(vocabulary.flag_names(name, value))
        if column is not None:
            columns[value] = column
            table.note_used(name, column)
    return columns


def _filled_from_flags(table: ShotTable, name: str, words: pd.Series) -> pd.Series:
    """Fill the rows that have no word from the flags. A shot flagged as no header is a kick."""
    filled, columns = words.copy(), _flag_columns(table, name)
    flags = {value: table.flags(column) for value, column in columns.items()}
    for value, column in columns.items():
        is_flagged = flags[value].eq(True)
        if value in _MUST_AGREE:
            disagrees = (is_flagged & words.notna() & words.ne(value)).to_numpy()
            if disagrees.any():
                row = int(disagrees.argmax())
                raise table.refusal(row, column, f"disagrees with the {name}, {words[row]}")
        filled[is_flagged & filled.isna()] = value
    if "head" in flags:
        filled[flags["head"].eq(False) & filled.isna()] = ANY_FOOT
    return filled


def _assists(table: ShotTable) -> pd.Series:
    is_assisted, assister = table.flags(table.column("is_assisted")), table.column("assister")
    if assister is not None:
        is_named = table.values(assister, lambda name: fold(name) != "none").eq(True)
        is_assisted = is_assisted.where(is_assisted.notna(), is_named)
    return is_assisted


def _completed(stated: pd.DataFrame, kinds: Kinds) -> pd.DataFrame:
    """Fill the gaps with the commonest values, working out each distinct row only once."""
    groups = stated.groupby(list(stated), dropna=False, sort=False).ngroup().to_numpy()
    firsts = stated.iloc[np.unique(groups, return_index=True)[1]].astype(object)
    wanted = firsts.where(firsts.notna(), None).itertuples(index=False, name=None)
    completed = pd.DataFrame([kinds.completed(kind) for kind in wanted], columns=Kind._fields)
    return completed.astype(dict.fromkeys(Kind._fields[:3], "category")).take(groups)
