"""xG for a user's own shots, from the pipeline's features and model."""

from itertools import chain, count

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from warehouse.connection import HomePath
from warehouse.current import connect_current
from warehouse.database import definitions, schema
from warehouse.home import HomeFolder
from warehouse.model import Floats
from warehouse.model.inputs import SHOTBASE
from warehouse.xg.own_shots.context import read_context
from warehouse.xg.own_shots.kinds import read_kinds, read_own_goals, refuse_other_events
from warehouse.xg.own_shots.places import read_places, refuse_stray_penalties, scale_named
from warehouse.xg.own_shots.table import ShotTable
from warehouse.xg.own_shots.vocabulary import fold
from warehouse.xg.store import ModelStore
from warehouse.xg.what_if import usual_foot_shots

_STAND_INS = {"main.shots", "internal.foot_history", "internal.shot_sequence"}
"""The tables for which views of the user's shots stand in."""


def score(
    frame: pd.DataFrame, *, scale: str | int = "understat", home: HomePath = None
) -> pd.DataFrame:
    """Return the rows as given, with `xg`, `distance_m` and `angle_rad` added.

    Only `x` and `y` are needed. `scale` is "understat", "opta", "wyscout", "statsbomb" or "metres".
    These are used if there, under our names or another provider's: situation, body_part,
    last_action, assister, minute, side, lead_before, foot_share, league, season and match_id. Rows
    are independent, and an own goal gets no xG. An added column whose name is taken gets the prefix
    `shotbase_`. The result's `attrs` say which columns were used, and what was assumed.
    """
    store, table, scale = ModelStore(HomeFolder(home)), ShotTable(frame), scale_named(scale)
    refuse_other_events(table)
    is_own_goal = read_own_goals(table)
    with connect_current(home) as db:
        card = store.published(db)
        x, y = read_places(db, table, scale, is_attempt=~is_own_goal)
        kinds, unknown_actions = read_kinds(db, table)
        context = read_context(db, table, card)
    refuse_stray_penalties(table, scale, x, y, kinds["situation"].eq("penalty").to_numpy())
    features = _with_stated_foot_shares(_features(x, y, kinds, context), table)
    xg = store.load(card.model_id, "shotbase").predict(features.assign(x=x, y=y))
    scored = _with_columns(
        frame,
        xg=np.where(is_own_goal, np.nan, xg),
        distance_m=features["distance_m"].to_numpy(),
        angle_rad=features["angle_rad"].to_numpy(),
    )
    scored.attrs = frame.attrs | {
        "scale": scale,
        "columns": table.used,
        "unused": table.unused,
        "assumed": table.assumed,
        "unknown_last_actions": unknown_actions,
        "own_goals": int(is_own_goal.sum()),
        "from_own_half": int((~is_own_goal & (x < 0.5)).sum()),
    }
    return scored


def _features(
    x: Floats, y: Floats, kinds: pd.DataFrame, context: dict[str, object]
) -> pd.DataFrame:
    """Return the models' inputs, from the same SQL as the warehouse's own shots go through."""
    feet = pa.array(map(usual_foot_shots, ("right_foot", "left_foot")), pa.list_(pa.int32()))
    given = {name: pa.array(kinds[name]) for name in kinds} | {
        "shot_id": np.arange(len(x)),
        "x": x,
        "y": y,
        "result": pa.repeat("missed_shots", len(x)),  # which no input of the model reads
        "foot_shots": feet.take(kinds["body_part"].eq("left_foot").to_numpy(int)),
    }
    with duckdb.connect() as db:
        db.register("given", pa.table(given | context))
        db.execute(definitions.step("given_shots")).execute(definitions.step("lone_shots"))
        schema.create_as_views(db, "main.shot_features", _STAND_INS)
        columns = ", ".join(("match_id", "is_penalty", "is_foot", *SHOTBASE))
        query = f"select {columns} from main.shot_features order by shot_id"
        features = db.sql(query).to_arrow_table()
    return features.to_pandas(strings_to_categorical=True)


def _with_stated_foot_shares(features: pd.DataFrame, table: ShotTable) -> pd.DataFrame:
    stated = table.numbers(table.column("foot_share"), 0, 1)
    is_foot = features["is_foot"].to_numpy(bool)
    table.note_assumed("foot_share", is_foot & np.isnan(stated))
    return features.assign(
        foot_share=features["foot_share"].mask(is_foot & ~np.isnan(stated), stated)
    )


def _with_columns(frame: pd.DataFrame, **added: Floats) -> pd.DataFrame:
    """Add the columns. A name that is taken, in any case, gets a prefix: SQL confuses xg and xG."""
    taken = {fold(name) for name in frame.columns}
    for name, values in added.items():
        choices = chain([name, f"shotbase_{name}"], (f"shotbase_{name}_{n}" for n in count(2)))
        free_name = next(choice for choice in choices if fold(choice) not in taken)
        frame = frame.assign(**{free_name: values})
    return frame
