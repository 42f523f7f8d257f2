"""Reading the columns of a user's table, and keeping an account of what was used or assumed."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from warehouse.errors import WarehouseError
from warehouse.model import Floats, Mask
from warehouse.xg.own_shots.vocabulary import column_names, fold

_MISSING = {"", "na", "nan", "null"}
_FLAGS = {"1": True, "10": True, "true": True, "yes": True}  # 1.0 folds to 10
_FLAGS |= {"0": False, "00": False, "false": False, "no": False}


class ShotTable:
    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame, self._names = frame, [fold(name) for name in frame.columns]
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

    def refusal(self, row: int, column: pd.Series, cause: str) -> WarehouseError:
        place = f"{self._frame.index.name or 'row'} {self._frame.index[row]}"
        return WarehouseError(
            f"{place}, column {column.name!r}: {str(column.iloc[row])!r} {cause}."
        )

    def values(
        self, column: pd.Series | None, read: Callable[[Any], Any], cause: str = ""
    ) -> pd.Series:
        """Read each cell, with None for a blank. `cause` explains a cell that `read` rejects."""
        if column is None:
            return pd.Series(np.full(len(self), None), dtype=object)
        codes, distinct = pd.factorize(column)
        meanings = np.full(len(distinct) + 1, None)
        for code, value in enumerate(distinct):
            try:
                meanings[code] = None if fold(value) in _MISSING else read(value)
            except (KeyError, ValueError):
                raise self.refusal(int(np.argmax(codes == code)), column, cause) from None
        return pd.Series(meanings[codes], dtype=object)

    def flags(self, column: pd.Series | None) -> pd.Series:
        """Read true and false. In a column that marks only the true rows, a blank is false."""
        flags = self.values(column, lambda value: _FLAGS[fold(value)], "is not true or false")
        if flags.eq(True).any() and not flags.eq(False).any():
            return flags.eq(True).astype(object)
        return flags

    def numbers(
        self, column: pd.Series | None, lowest: float, highest: float, cause: str = ""
    ) -> Floats:
        """Read numbers, with NaN for a blank. `cause` explains one that is out of range."""
        if column is None:
            return np.full(len(self), np.nan)
        if pd.api.types.is_numeric_dtype(column):
            numbers = column.to_numpy(float, na_value=np.nan)
        else:
            read = self.values(
                column, lambda text: float(str(text).replace(",", ".")), "is not a number"
            )
            numbers = read.to_numpy(float, na_value=np.nan)
        is_outside = (numbers < lowest) | (numbers > highest)
        if is_outside.any():
            cause = cause or f"is not from {lowest:g} to {highest:g}"
            raise self.refusal(int(is_outside.argmax()), column, cause)
        return np.asarray(numbers)
