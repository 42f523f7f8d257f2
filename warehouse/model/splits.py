"""Ways of holding shots out. A match is never divided, since its shots are not independent."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from warehouse.model import Ints, Mask
from warehouse.names import season_name

FOLDS = 5
MIN_ATTEMPTS = 2000


@dataclass(frozen=True)
class Split:
    name: str
    tested_on: str
    parts: list[tuple[Mask, Mask]]
    """Rows to train on, and rows to test on."""

    @property
    def tested(self) -> Mask:
        return np.asarray(np.any([test for _, test in self.parts], axis=0))


def _hashes(match_ids: pd.Series, salt: str, modulus: int) -> Ints:
    codes, ids = pd.factorize(match_ids)
    digests = (hashlib.sha256(f"{salt}{match_id}".encode()).digest() for match_id in ids)
    values = np.array([int.from_bytes(digest[:8]) % modulus for digest in digests], np.int64)
    return np.asarray(values[codes])


def fold_of(match_ids: pd.Series) -> Ints:
    """Saved models depend on this: it must never change."""
    return _hashes(match_ids, "", FOLDS)


def by_fold(shots: pd.DataFrame) -> Split:
    folds = fold_of(shots["match_id"])
    parts = [(folds != fold, folds == fold) for fold in range(FOLDS)]
    return Split("folds", "every match, in five folds", parts)


def by_season(shots: pd.DataFrame, season: int | None) -> Split | None:
    """Train on earlier seasons only. None when there is too little on either side."""
    if season is None:
        return None
    seasons = shots["season"].to_numpy()
    train, test = seasons < season, seasons == season
    if train.sum() < MIN_ATTEMPTS or not test.any():
        return None
    return Split("holdout", season_name(season), [(train, test)])


def by_share(shots: pd.DataFrame, percent: int) -> Split:
    test = _hashes(shots["match_id"], "share", 100) < percent
    return Split(f"random_{percent}", f"a random {percent}% of matches", [(~test, test)])
