"""xG for a user's own shots, from the pipeline's features and model."""

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from warehouse.connection import Connection, HomePath, literal, scalar
from warehouse.current import connect_current
from warehouse.database import definitions, schema
from warehouse.home import HomeFolder
from warehouse.model import Floats
from warehouse.model.inputs import SHOTBASE
from warehouse.xg.kinds import Kind, Kinds
from warehouse.xg.shot_frames import ShotFrame, fold
from warehouse.xg.store import Card, ModelStore
from warehouse.xg.what_if import USUAL_MINUTE, usual_foot_shots

_ALWAYS_KNOWN = {
    "situation": ("open_play", "from_corner", "set_piece", "direct_freekick", "penalty"),
    "body_part": ("left_foot", "right_foot", "head", "other_body_part"),
}
_ACTIONS = {"none", "pass", "cross", "throughball", "rebound", "standard", "aerial", "chipped"}
_STAND_INS = {"main.shots", "internal.foot_history", "internal.shot_sequence"}


def score(
    frame: pd.DataFrame, *, scale: str | int = "fractions", home: HomePath = None
) -> pd.DataFrame:
    """The rows as given, with `xg`, `distance_m` and `angle_rad` added.

    Only `x` and `y` are needed. `scale` is "fractions", 100, "120x80" or "metres". These columns
    are used if there, under our names or Understat's: situation, body_part, last_action, assister,
    minute, side, lead_before, foot_share, league, season and match_id. Rows are independent, and an
    own goal gets no xG. An added column whose name is taken gets the prefix `shotbase_`.
    """
    store, shots = ModelStore(HomeFolder(home)), ShotFrame(frame)
    with connect_current(home) as db:
        card = store.published(db)
        given = _given(db, shots, scale, card)
    features = _features(given)
    stated = shots.numbers("foot_share", 0, 1)
    features["foot_share"] = features["foot_share"].mask(
        features["is_foot"] & ~np.isnan(stated), stated
    )
    xg = store.load(card.model_id, "shotbase").predict(features)
    is_own_goal = shots.values("result", lambda text: fold(text) == "owngoal").eq(True).to_numpy()
    added = {"xg": np.where(is_own_goal, np.nan, xg)}
    added |= {name: features[name].to_numpy() for name in ("distance_m", "angle_rad")}
    for name, values in added.items():
        free_name = f"shotbase_{name}" if name in frame.columns else name
        frame = frame.assign(**{free_name: values})
    return frame


def _given(db: Connection, shots: ShotFrame, scale: str | int, card: Card) -> pa.Table:
    """Return the table `given` that the features are made from, with defaults for its gaps."""

    def whole(name: str, lowest: int, highest: int, default: int) -> Floats:
        return np.asarray(
            np.nan_to_num(shots.numbers(name, lowest, highest), nan=default).astype(np.int64)
        )

    def league(name: object) -> str | None:
        key = f"internal.league_key({literal(name)})"
        query = (
            f"select league from internal.known_leagues where internal.league_key(league) = {key}"
        )
        return scalar(db, query)  # type: ignore[no-any-return]

    x, y = shots.position(scale)
    kinds = _kinds(shots, Kinds(db))
    is_away = shots.words("side", ("home", "away"), h="home", a="away").eq("away") | shots.flags(
        "is_home"
    ).eq(False)
    feet = pa.array(map(usual_foot_shots, ("right_foot", "left_foot")), pa.list_(pa.int32()))
    years = shots.values("season", lambda text: int(str(text)[:4]), "is not a season")
    columns = {name: pa.array(kinds[name]) for name in kinds} | {
        "shot_id": np.arange(len(x)),
        "x": x,
        "y": y,
        "side": pa.array(["home", "away"]).take(is_away.to_numpy(int)),
        "result": pa.repeat("missed_shots", len(x)),
        "minute": whole("minute", 0, 200, USUAL_MINUTE),
        "lead_before": whole("lead_before", -50, 50, 0),
        "foot_shots": feet.take(kinds["body_part"].eq("left_foot").to_numpy(int)),
        "league": pa.array(shots.values("league", league), pa.string()),
        "season": years.to_numpy(float, na_value=card.last_season)
        .clip(card.first_season)
        .astype(int),
        "match_id": pa.array(shots.values("match_id", _match_id), pa.int64()),
    }
    return pa.table(columns)


def _match_id(value: object) -> int | None:
    """Another provider's id may be any text. It picks no fold."""
    text = str(value).removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 16 else None


def _kinds(shots: ShotFrame, kinds: Kinds) -> pd.DataFrame:
    """Return each shot's situation, body part, last action and assist. Gaps get usual values."""
    known = {
        name: {*_ALWAYS_KNOWN.get(name, ()), *(getattr(kind, name) for kind in kinds.counts)}
        for name in Kind._fields[:3]
    }
    stated = pd.DataFrame(
        {
            "situation": shots.words("situation", known["situation"], corner="from_corner"),
            "body_part": shots.words(
                "body_part", known["body_part"], header="head", foot="right_foot"
            ),
            "last_action": shots.words("last_action", known["last_action"] | _ACTIONS),
            "is_assisted": shots.flags("is_assisted"),
        }
    )

    def fill(name: str, rows: pd.Series | bool, value: object) -> None:
        stated.loc[stated[name].isna() & rows, name] = value

    fill("situation", shots.flags("is_penalty").eq(True), "penalty")
    fill("body_part", shots.flags("is_header").eq(True), "head")
    fill("body_part", shots.flags("is_header").eq(False), "right_foot")
    if (actions := shots.column("last_action")) is not None and actions.name == "lastAction":
        fill("last_action", True, "none")  # pandas reads Understat's `None` as a missing value
    if shots.column("assister") is not None:
        fill(
            "is_assisted",
            shots.values("assister", lambda name: fold(name) != "none").eq(True),
            True,
        )
        fill("is_assisted", True, False)
    groups = stated.groupby(list(stated), dropna=False, sort=False).ngroup().to_numpy()
    firsts = stated.iloc[np.unique(groups, return_index=True)[1]].astype(object)
    wanted = firsts.where(firsts.notna(), None).itertuples(index=False, name=None)
    completed = pd.DataFrame([*map(kinds.completed, wanted)], columns=Kind._fields)
    return completed.astype(dict.fromkeys(Kind._fields[:3], "category")).take(groups)


def _features(given: pa.Table) -> pd.DataFrame:
    """Return the models' inputs, from the same SQL as the warehouse's own shots go through."""
    with duckdb.connect() as db:
        db.register("given", given)
        db.execute(definitions.step("given_shots")).execute(definitions.step("lone_shots"))
        schema.create_as_views(db, "main.shot_features", _STAND_INS)
        columns = ", ".join(("match_id", "is_penalty", "is_foot", *SHOTBASE))
        found = db.sql(
            f"select {columns} from main.shot_features order by shot_id"
        ).to_arrow_table()
    return found.to_pandas(strings_to_categorical=True)
