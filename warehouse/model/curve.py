"""The smooth logistic curve that the trees start from."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from warehouse.model import Floats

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


def fit_curve(
    shots: pd.DataFrame, weights: Floats, inputs: tuple[str, ...], last_season: int
) -> tuple[Floats, Floats]:
    """Ridge logistic regression by Newton's method: the coefficients, and each shot's log odds.

    The terms are the largest thing in a fit, and scikit-learn would copy them twice over. So they
    are held once, in single precision, and worked through in blocks. The sums are in double
    precision, or the fit would depend on the number of threads.
    """
    goals = shots["is_goal"].to_numpy(float)
    spans = [slice(start, start + _BLOCK_SHOTS) for start in range(0, len(shots), _BLOCK_SHOTS)]
    blocks = [curve_terms(shots.iloc[s], inputs, last_season).astype(np.float32) for s in spans]

    def loss(curve: Floats, odds: Floats) -> float:
        return float(weights @ (np.logaddexp(0, odds) - goals * odds) + curve @ curve / 2)

    curve, odds = np.zeros(blocks[0].shape[1]), np.zeros(len(shots))
    gain = np.inf
    while gain > 0.01:  # twice the log likelihood that is left to gain
        chances = expit(odds)
        errors = weights * (chances - goals)
        spreads = np.sqrt(weights * chances * (1 - chances))
        gradient, hessian = curve.copy(), np.eye(len(curve))
        for span, terms in zip(spans, blocks, strict=True):
            gradient += errors[span] @ terms
            scaled = terms * spreads[span, None]
            hessian += scaled.T @ scaled
        step = np.linalg.solve(hessian, gradient)
        shift = np.concatenate([terms @ step for terms in blocks])
        # A whole step can overshoot where a few far-off shots decide a term.
        while loss(curve - step, odds - shift) > loss(curve, odds):
            step, shift = step / 2, shift / 2
        curve, odds, gain = curve - step, odds - shift, float(step @ gradient)
    return curve, odds


def curve_terms(shots: pd.DataFrame, inputs: tuple[str, ...], last_season: int) -> Floats:
    """One row per shot. Saved models depend on these terms and their order."""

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
    terms += [np.maximum(0, far - bend) for bend in _LOG_DISTANCE_BENDS]
    terms += [np.maximum(0, angle - bend) for bend in _ANGLE_BENDS_RAD]
    if "body_part" not in inputs:
        return np.column_stack(terms)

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
    return np.column_stack(terms)
