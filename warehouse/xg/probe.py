"""A model's fingerprint: its values for fixed, made-up shots, through the features as they are.

If the fingerprint is no longer what it was at the fit, the features or the model's files have
changed, and the model's xG would be wrong.
"""

from functools import cache
from typing import TYPE_CHECKING

import duckdb
import pandas as pd

from warehouse.database import definitions, schema

if TYPE_CHECKING:
    from warehouse.model.production import FoldModels


@cache
def _features() -> pd.DataFrame:
    """Return the made-up shots' features, from the same SQL as the real shots'."""
    with duckdb.connect() as db:
        db.execute("create schema internal").execute(definitions.step("probe_shots"))
        schema.create_as_views(db, "main.shot_features", given={"main.shots", "main.matches"})
        return db.execute(
            "select f.*, x, y, understat_xg from shot_features as f join shots using (shot_id) "
            "order by shot_id"
        ).df()


def fingerprint(models: "FoldModels") -> list[float]:
    """Return the total xG that the models give to each made-up match."""
    shots = _features()
    return list(shots.assign(xg=models.predict(shots)).groupby("match_id")["xg"].sum().round(8))
