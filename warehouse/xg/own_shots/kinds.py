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

_WORDED = ("situation", "body_part", "last_action")
_MUST_AGREE = ("penalty", "head")
"""A flag for one of these values refuses a row whose word says otherwise."""


def refuse_other_events(table: ShotTable) -> None:
    """Refuse a table of all of a match's events, of which only some are shots."""
    column = table.find(["typename", "type", "eventtype"])
    types = table.values(column, fold)
    if column is not None and types.eq("pass").any() and types.eq("shot").any():
        raise table.refusal(
            int(types.eq("pass").argmax()), column, "is not a shot. Keep only those"
        )


def read_own_goals(table: ShotTable) -> Mask:
    is_own_goal = table.values(table.column("result"), fold).isin(vocabulary.OWN_GOAL)
    for column in _flag_columns(table, "result").values():
        is_own_goal |= table.flags(column).eq(True)
    return np.asarray(is_own_goal)


def read_kinds(db: Connection, table: ShotTable) -> tuple[pd.DataFrame, dict[str, int]]:
    """Return each shot's kind, with the commonest values in its gaps.

    Also return how many rows have each last action that we do not know. Those count as gaps.
    """
    columns = _situation_and_body_part(table)
    stated = pd.DataFrame({name: _known_words(db, table, name, columns[name]) for name in columns})
    stated["situation"] = _with_statsbombs_corners(table, stated["situation"])
    stated = _with_soccerdatas_blanks(table, stated)
    stated["last_action"], unknown_actions = _last_actions(db, table)
    for name in _WORDED:
        stated[name] = _filled_from_flags(table, name, stated[name])
    stated["is_assisted"] = _assists(table)
    is_any_foot = stated["body_part"].eq(ANY_FOOT)
    stated.loc[is_any_foot, "body_part"] = "right_foot"
    for name in stated:
        table.note_assumed(name, stated[name].isna().to_numpy())
    table.note_assumed("foot", is_any_foot.to_numpy())
    return _completed(stated, Kinds(db)), unknown_actions


def _situation_and_body_part(table: ShotTable) -> dict[str, pd.Series | None]:
    """Find both columns. Understat's shotType is the body part, and StatsBomb's the situation."""
    columns = {name: table.find(vocabulary.column_names(name)) for name in _WORDED[:2]}
    shot_type = table.find(["shottype"])
    if shot_type is not None:
        words = {fold(word) for word in shot_type.dropna().unique()}
        name = "body_part" if words.isdisjoint(vocabulary.meanings("situation")) else "situation"
        if columns[name] is None:
            columns[name] = shot_type
    for name, column in columns.items():
        if column is not None:
            table.note_used(name, column)
    return columns


def _with_statsbombs_corners(table: ShotTable, situations: pd.Series) -> pd.Series:
    """StatsBomb calls a shot after a corner open play, and has the corner in `play_pattern`."""
    is_after_corner = table.values(table.column("play_pattern"), fold).eq("fromcorner")
    is_open_play = situations.isna() | situations.eq("open_play")
    return situations.mask(is_after_corner & is_open_play, "from_corner")


def _with_soccerdatas_blanks(table: ShotTable, stated: pd.DataFrame) -> pd.DataFrame:
    """soccerdata has no words for a penalty or a header, and leaves those cells blank."""
    if table.find(["assistplayerid"]) is None:
        return stated
    for name, word in (("situation", "penalty"), ("body_part", "head")):
        words = stated[name]
        if words.notna().any() and not words.eq(word).any():
            table.note_assumed(word, words.isna().to_numpy())
            stated = stated.assign(**{name: words.mask(words.isna(), word)})
    return stated


def _meanings(db: Connection, name: str) -> dict[str, str]:
    return vocabulary.meanings(name, scalar(db, f"select list(distinct {name}) from shots") or ())


def _known_words(
    db: Connection, table: ShotTable, name: str, column: pd.Series | None
) -> pd.Series:
    meanings = _meanings(db, name)
    cause = f"is not one of {', '.join(sorted(set(meanings.values())))}"

    def meaning(word: object) -> str | None:
        return None if fold(word) == "shot" else meanings[fold(word)]  # which says nothing more

    return table.values(column, meaning, cause)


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
        is_kick = flags["head"].eq(False)
        if not is_kick.any() and flags["head"].eq(True).any():  # it marks only the headers
            is_kick = flags["head"].isna()
        filled[is_kick & filled.isna()] = ANY_FOOT
    return filled


def _assists(table: ShotTable) -> pd.Series:
    is_assisted, assister = table.flags(table.column("is_assisted")), table.column("assister")
    if assister is not None:
        is_named = table.values(assister, lambda name: fold(name) not in vocabulary.NO_ASSISTER).eq(
            True
        )
        is_assisted = is_assisted.where(is_assisted.notna(), is_named)
    return is_assisted


def _completed(stated: pd.DataFrame, kinds: Kinds) -> pd.DataFrame:
    """Fill the gaps with the commonest values, working out each distinct row only once."""
    kind_of_row = stated.groupby(list(stated), dropna=False, sort=False).ngroup().to_numpy()
    _, first_rows = np.unique(kind_of_row, return_index=True)
    distinct = stated.iloc[first_rows].astype(object)
    with_gaps = distinct.where(distinct.notna(), None).itertuples(index=False, name=None)
    completed = pd.DataFrame([kinds.completed(kind) for kind in with_gaps], columns=Kind._fields)
    return completed.astype(dict.fromkeys(_WORDED, "category")).take(kind_of_row)
