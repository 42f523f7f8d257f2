"""The smooth logistic curve that the trees start from."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from warehouse.model import Floats, zone

_SITUATIONS = ("from_corner", "set_piece", "direct_freekick")
_ACTIONS = ("cross", "throughball", "rebound", "aerial")
_MINOR_ACTIONS = (
    *("none", "pass", "chipped", "take_on", "ball_recovery", "head_pass", "ball_touch"),
    *("lay_off", "dispossessed", "tackle"),
)
_LOG_DISTANCE_BENDS = (1.5, 2, 2.4, 2.8, 3.1)
_ANGLE_BENDS_RAD = (0.15, 0.3, 0.6, 1.2)
_USUAL_FOOT_SHARE = 0.7
# Understat's values fall into two clouds, on either side of these log odds.
_BIG_CHANCE, _TINY_CHANCE = -1.5, -3.5
_BLOCK_SHOTS = 5000
_RISE_PENALTY = 200_000
_BEARINGS = (0, 20, 40, 55, 70, 80, 86, 89.9)
_METRES = (0.2, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 19, 23, 27, 33, 39)


def fit_curve(
    shots: pd.DataFrame, weights: Floats, inputs: tuple[str, ...], last_season: int
) -> tuple[Floats, Floats]:
    """Ridge logistic regression by Newton's method: the coefficients, and each shot's log odds.

    The terms are the largest thing in a fit, and scikit-learn would copy them twice over. So they
    are held once, in single precision, and worked through in blocks. The sums are in double
    precision, or the fit would depend on the number of threads.

    A steep penalty keeps the curve from rising with distance, for every kind of shot.
    """
    goals = shots["is_goal"].to_numpy(float)
    spans = [slice(start, start + _BLOCK_SHOTS) for start in range(0, len(shots), _BLOCK_SHOTS)]
    blocks = [curve_terms(shots.iloc[s], inputs, last_season).astype(np.float32) for s in spans]
    outward = _steps_outward(inputs)

    def loss(curve: Floats, odds: Floats) -> float:
        misfit = weights @ (np.logaddexp(0, odds) - goals * odds)
        return float(misfit + curve @ curve / 2 + _penalty(outward @ curve))

    curve = np.zeros(blocks[0].shape[1])
    curve[0] = logit((weights @ goals + 1) / (weights.sum() + 2))
    odds = np.full(len(shots), curve[0])
    gain = np.inf
    while gain > 0.05:  # in log likelihood
        chances = expit(odds)
        errors = weights * (chances - goals)
        spreads = np.sqrt(weights * chances * (1 - chances))
        gradient, hessian = curve.copy(), np.eye(len(curve))
        for span, terms in zip(spans, blocks, strict=True):
            gradient += errors[span] @ terms
            scaled = terms * spreads[span, None]
            hessian += scaled.T @ scaled
        step = _best_step(hessian, gradient, outward, outward @ curve)
        shift = np.concatenate([terms @ step for terms in blocks])
        # A whole step can overshoot where a few far-off shots decide a term.
        before = loss(curve, odds)
        while (gain := before - loss(curve - step, odds - shift)) < -1e-6:
            step, shift = step / 2, shift / 2
        curve, odds = curve - step, odds - shift
    return curve, odds


def _penalty(rises: Floats) -> float:
    return float(_RISE_PENALTY * np.square(rises.clip(0)).sum() / 2)


def _best_step(hessian: Floats, gradient: Floats, outward: Floats, rises: Floats) -> Floats:
    """What to take off the coefficients, by the loss's quadratic model and the exact penalty.

    Finding which rises matter takes many rounds, so it is done here, without the shots.
    """

    def loss(step: Floats, rises: Floats) -> float:
        return float(step @ hessian @ step / 2 - gradient @ step + _penalty(rises))

    step, rises_left, gain = np.zeros(len(gradient)), rises, np.inf
    while gain > 1e-6:
        is_rising = rises_left > 0
        rows = outward[is_rising]
        pull = gradient + _RISE_PENALTY * rises[is_rising] @ rows
        move = np.linalg.solve(hessian + _RISE_PENALTY * rows.T @ rows, pull) - step
        fall = outward @ move
        before = loss(step, rises_left)
        while (gain := before - loss(step + move, rises_left - fall)) < -1e-9:
            move, fall = move / 2, fall / 2
        step, rises_left = step + move, rises_left - fall
    return step


@cache
def _steps_outward(inputs: tuple[str, ...]) -> Floats:
    """The change in the terms for a step further from the goal's centre, all over the zone."""
    kinds = {
        "body_part": ("right_foot", "head"),
        "situation": ("open_play", *_SITUATIONS),
        "last_action": ("pass", *_ACTIONS),
        "understat_xg": (0.05, 0.5),
    }
    axes: dict[str, Any] = {name: values for name, values in kinds.items() if name in inputs}
    axes |= {"bearing": np.radians(_BEARINGS), "metres": _METRES}
    grid = pd.MultiIndex.from_product(axes.values(), names=axes).to_frame(index=False)

    def at(metres: Floats) -> pd.DataFrame:
        place = zone.position(metres * np.cos(grid["bearing"]), metres * np.sin(grid["bearing"]))
        return grid.assign(**dict.fromkeys(set(inputs) - {*grid}, 0) | place)

    near, far = at(grid["metres"]), at(grid["metres"] + 1)
    steps = curve_terms(far, inputs, 0) - curve_terms(near, inputs, 0)
    return np.asarray(steps[zone.share_inside(near) == 1])


def curve_terms(shots: pd.DataFrame, inputs: tuple[str, ...], last_season: int) -> Floats:
    """One row per shot. Saved models depend on these terms and their order, so new ones go last."""

    def number(name: str, missing: float = np.nan) -> Floats:
        return np.asarray(shots[name].to_numpy(float, na_value=missing))

    def flags(name: str, *values: str) -> list[Floats]:
        codes = pd.Index(values).get_indexer(shots[name])
        return [(codes == code).astype(float) for code in range(len(values))]

    distance, angle, offset = (
        number("distance_m"),
        number("angle_rad"),
        number("centre_line_m") / 20,
    )
    far = np.log1p(distance)
    terms = [np.ones(len(shots)), far, distance / 30, angle, np.log1p(number("goal_line_m"))]
    terms += [offset, offset**2]
    shapes = (np.maximum(0, far - _LOG_DISTANCE_BENDS[2]), offset, terms[4])
    terms += [np.maximum(0, far - bend) for bend in _LOG_DISTANCE_BENDS]
    terms += [np.maximum(0, angle - bend) for bend in _ANGLE_BENDS_RAD]
    if "body_part" not in inputs:
        return np.stack(terms).T

    (head,) = flags("body_part", "head")
    situations = flags("situation", *_SITUATIONS)
    kinds = [head, *situations]
    # The drift is followed one season ahead. Its small scale makes the fit wary of a steep one.
    terms += [head * situations[0], np.minimum(number("season") - last_season, 1) / 30]
    if "last_action" in inputs:
        actions = flags("last_action", *_ACTIONS)
        kinds += actions
        terms += [head * actions[0], number("is_assisted"), *flags("last_action", *_MINOR_ACTIONS)]
    terms += [kind * slope for kind in kinds for slope in (1, far, angle)]
    if "foot_share" in inputs:
        terms += [number("foot_share", _USUAL_FOOT_SHARE), number("is_outside_foot", 0.5)]
    if "lead_before" in inputs:
        terms += [number("lead_before").clip(-2, 2), number("is_home"), number("minute") / 90]
    if "understat_xg" in inputs:
        odds = logit(number("understat_xg").clip(0.001, 0.999))
        terms += [odds, np.maximum(0, odds - _TINY_CHANCE)]
        terms += [(odds > _BIG_CHANCE) * slope for slope in (1.0, odds, far, head)]
    terms += [kind * shape for kind in (head, situations[0], *kinds[4:]) for shape in shapes]
    if "understat_xg" in inputs:
        others = [*kinds[1:], *flags("last_action", "none"), number("is_assisted")]
        terms += [(odds > _BIG_CHANCE) * other for other in others]
    elif {"lead_before", "foot_share", "last_action"} <= {*inputs}:
        others = [*flags("last_action", *_MINOR_ACTIONS[:4]), number("is_assisted")]
        others += [number("foot_share", _USUAL_FOOT_SHARE), number("is_outside_foot", 0.5)]
        others += [number("lead_before").clip(-2, 2)]
        terms += [other * slope for other in others for slope in (far, angle)]
    return np.stack(terms).T
