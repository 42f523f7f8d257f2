"""Reading a user's data frame of shots: its columns, under any usual name, and its scale."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from warehouse import pitch
from warehouse.errors import WarehouseError
from warehouse.model import Floats

SCALES = {
    "fractions": (1, 1),
    "100": (100, 100),
    "120x80": (120, 80),
    "metres": (pitch.LENGTH_M, pitch.WIDTH_M),
}
_OTHER_NAMES = {
    "body_part": ("shottype",),
    "side": ("ha", "homeaway"),
    "assister": ("playerassisted",),
}
_MISSING = {"", "na", "nan", "null"}
_FLAGS = dict.fromkeys(("1", "10", "true", "yes"), True) | dict.fromkeys(
    ("0", "00", "false", "no"), False
)
_FEWEST_TO_JUDGE, _NEAR_GOAL = 50, 0.88


def fold(text: object) -> str:
    return re.sub(r"[\W_]", "", str(text).lower())


class ShotFrame:
    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame, self._names = frame, [*map(fold, frame.columns)]

    def column(self, name: str) -> pd.Series | None:
        for wanted in (fold(name), *_OTHER_NAMES.get(name, ())):
            if self._names.count(wanted) > 1:
                raise WarehouseError(f"Two columns could be {name}. Drop or rename one.")
            if wanted in self._names:
                return self._frame.iloc[:, self._names.index(wanted)]
        return None

    def refusal(self, row: int, column: pd.Series, cause: str) -> WarehouseError:
        place = f"{self._frame.index.name or 'row'} {self._frame.index[row]}"
        return WarehouseError(
            f"{place}, column {column.name!r}: {str(column.iloc[row])!r} {cause}."
        )

    def values(self, name: str, read: Callable[[Any], Any], cause: str = "") -> pd.Series:
        """Each distinct value is read once. One that is missing becomes None."""
        if (column := self.column(name)) is None:
            return pd.Series(np.full(len(self._frame), None), dtype=object)
        codes, distinct = pd.factorize(column)
        meanings = np.full(len(distinct) + 1, None)
        for code, value in enumerate(distinct):
            try:
                meanings[code] = None if fold(value) in _MISSING else read(value)
            except (KeyError, ValueError):
                raise self.refusal(int(np.argmax(codes == code)), column, cause) from None
        return pd.Series(meanings[codes], dtype=object)

    def words(self, name: str, known: Iterable[str], **others: str) -> pd.Series:
        spellings = {fold(word): word for word in sorted(known)}
        cause = f"is not one of {', '.join(spellings.values())}"
        return self.values(name, lambda value: (spellings | others)[fold(value)], cause)

    def flags(self, name: str) -> pd.Series:
        return self.values(name, lambda value: _FLAGS[fold(value)], "is not true or false")

    def numbers(self, name: str, lowest: float, highest: float, advice: str = "") -> Floats:
        """NaN where there is none."""
        if (column := self.column(name)) is None:
            return np.full(len(self._frame), np.nan)
        if pd.api.types.is_numeric_dtype(column):
            numbers = column.to_numpy(float, na_value=np.nan)
        else:
            read = self.values(
                name, lambda text: float(str(text).replace(",", ".")), "is not a number"
            )
            numbers = read.to_numpy(float, na_value=np.nan)
        if (is_outside := (numbers < lowest) | (numbers > highest)).any():
            cause = f"is not from {lowest:g} to {highest:g}{advice}"
            raise self.refusal(int(is_outside.argmax()), column, cause)
        return np.asarray(numbers)

    def position(self, scale: str | int) -> tuple[Floats, Floats]:
        """As fractions of the pitch."""
        name = fold(scale).replace("meters", "metres").replace("0to", "")
        if name not in SCALES:
            raise WarehouseError(f"The scale is one of {', '.join(SCALES)}, not {scale!r}.")
        advice = f". Is the scale {name}? It can be {', '.join(SCALES)}"
        x, y = (
            self._coordinate(axis, size, advice)
            for axis, size in zip("xy", SCALES[name], strict=True)
        )
        if name != "fractions" and (x * SCALES[name][0] <= 1).all():
            raise WarehouseError(f"Every x is from 0 to 1{advice}.")
        if len(x) >= _FEWEST_TO_JUDGE and x.max() < _NEAR_GOAL and np.ptp(x) > 0.15:
            raise WarehouseError(f"No shot is near the goal at the high end of x{advice}.")
        return x, 1 - y if name == "120x80" else y  # that scale starts at the attacker's left

    def _coordinate(self, axis: str, size: float, advice: str) -> Floats:
        if (column := self.column(axis)) is None:
            raise WarehouseError(f"The shots need a column {axis}.")
        if np.isnan(numbers := self.numbers(axis, 0, size, advice)).any():
            raise self.refusal(int(np.isnan(numbers).argmax()), column, "is not a number")
        return numbers / size
