"""Reading the columns of a user's table, and keeping an account of what was used or assumed."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from warehouse.errors import WarehouseError
from warehouse.model import Floats, Mask
from warehouse.xg.own_shots.vocabulary import column_names, fold

_MISSING = {"", "na", "nan", "null"}
_FLAGS = dict.fromkeys(("1", "1.0", "true", "t", "yes", "y", "x"), True)
_FLAGS |= dict.fromkeys(("0", "0.0", "false", "f", "no", "n"), False)


class ShotTable:
    """A user's data frame of shots, whose columns are found by any of their usual names."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = _with_nested_fields(frame)
        self._names = [fold(name) for name in self._frame.columns]
        self.used: dict[str, list[str]] = {}
        """The columns that each input has been read from."""
        self.assumed: dict[str, int] = {}
        """The number of rows for which each input was not given."""

    def __len__(self) -> int:
        return len(self._frame)

    def find(self, folded_names: list[str]) -> pd.Series | None:
        """Return the first of these columns that the table has."""
        for wanted in folded_names:
            if self._names.count(wanted) > 1:
                raise WarehouseError(f"Two columns could be {wanted}. Drop or rename one.")
            if wanted in self._names:
                return self._frame.iloc[:, self._names.index(wanted)]
        return None

    def column(self, name: str) -> pd.Series | None:
        """Return the column of this input, under any usual name, and note that it is used."""
        column = self.find(column_names(name))
        if column is not None:
            self.note_used(name, column)
        return column

    def note_used(self, name: str, column: pd.Series) -> None:
        self.used.setdefault(name, []).append(str(column.name))

    def note_assumed(self, name: str, rows: Mask) -> None:
        if rows.any():
            self.assumed[name] = int(rows.sum())

    @property
    def unused(self) -> list[str]:
        used = {column for columns in self.used.values() for column in columns}
        return [name for name in map(str, self._frame.columns) if name not in used]

    def row_name(self, row: int) -> str:
        return f"{self._frame.index.name or 'row'} {self._frame.index[row]}"

    def refusal(self, row: int, column: pd.Series, cause: str) -> WarehouseError:
        cell = str(column.iloc[row])
        return WarehouseError(f"{self.row_name(row)}, column {column.name!r}: {cell!r} {cause}.")

    def values(
        self, column: pd.Series | None, read: Callable[[Any], Any], cause: str = ""
    ) -> pd.Series:
        """Read each cell, with None for a blank. `cause` explains a cell that `read` rejects."""
        if column is None:
            return pd.Series(np.full(len(self), None), dtype=object)
        codes, distinct = pd.factorize(column)
        meanings = np.full(len(distinct) + 1, None)  # a blank has the code -1, and so the last
        for code, value in enumerate(distinct):
            try:
                meanings[code] = None if fold(value) in _MISSING else read(value)
            except (KeyError, ValueError):
                raise self.refusal(int(np.argmax(codes == code)), column, cause) from None
        return pd.Series(meanings[codes], dtype=object)

    def flags(self, column: pd.Series | None) -> pd.Series:
        """Read true and false, with None for a blank."""
        return self.values(
            column, lambda value: _FLAGS[str(value).strip().lower()], "is not true or false"
        )

    def numbers(
        self, column: pd.Series | None, lowest: float, highest: float, cause: str = ""
    ) -> Floats:
        """Read numbers, with NaN for a blank. `cause` explains one that is out of range."""
        if column is None:
            return np.full(len(self), np.nan)
        if pd.api.types.is_numeric_dtype(column):
            numbers = column.to_numpy(float, na_value=np.nan)
        else:
            read = self.values(column, _number, "is not a number")
            numbers = read.to_numpy(float, na_value=np.nan)
        is_outside = (numbers < lowest) | (numbers > highest)
        if is_outside.any():
            cause = cause or f"is not from {lowest:g} to {highest:g}"
            raise self.refusal(int(is_outside.argmax()), column, cause)
        return np.asarray(numbers)


def _number(cell: object) -> float:
    """Read a number, with a decimal point or comma, or a minute of stoppage time such as 45+2."""
    if stoppage := re.fullmatch(r"(\d+) ?\+ ?(\d+)", str(cell).strip()):
        return int(stoppage[1]) + int(stoppage[2])
    return float(str(cell).replace(",", "."))


def _with_nested_fields(frame: pd.DataFrame) -> pd.DataFrame:
    """Give each field of a column of JSON objects a column, as in `shot.body_part.name`."""
    parts = []
    for name, column in frame.items():
        first = column.dropna().head(1).tolist() if column.dtype == object else []
        if first and isinstance(first[0], dict):
            fields = pd.json_normalize([cell if isinstance(cell, dict) else {} for cell in column])
            parts.append(fields.add_prefix(f"{name}.").set_axis(frame.index))
        else:
            parts.append(column)
    return pd.concat(parts, axis=1) if parts else frame
