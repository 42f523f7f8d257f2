"""Deciding which stages a run needs. This is the only place that asks what has changed."""

from dataclasses import dataclass
from datetime import date

from flows.runs.receipt import Inputs, Receipt


@dataclass(frozen=True)
class ModelRequest:
    """What `run`, `model` and `import` ask for: a model that is not stale, and new forecasts."""

    today: date
    refit: bool = False
    use: str | None = None
    needs_model: bool = False
    """Too few shots for a fit is then a problem, and not only a warning."""


@dataclass(frozen=True)
class Stages:
    recreate_tables: bool = False
    """Our tables start empty, and not as they were published."""
    load: bool = False
    score: bool = False
    """Choose or fit the xG model, and score the matches that need it."""
    forecast: bool = False


def stages_needed(last: Receipt | None, inputs: Inputs, request: ModelRequest | None) -> Stages:
    """Compare the home's files with those of the last publish. `last` is None if it is unknown."""
    wants_results = inputs.has_results or request is not None
    if last is None or _must_start_again(last.inputs, inputs):
        return Stages(recreate_tables=True, load=True, score=wants_results, forecast=wants_results)
    # A fault is met again, so that every run names it until it is put right.
    load = inputs.data != last.inputs.data or last.had_faults
    if not wants_results:
        return Stages(load=load)
    score = (
        load or inputs.models != last.inputs.models or inputs.evaluations != last.inputs.evaluations
    )
    if request and (request.refit or request.use or last.modelled_on is None):
        score = True
    forecast = score or inputs.frozen_forecasts != last.inputs.frozen_forecasts
    if request and request.today != last.modelled_on:
        forecast = True
    return Stages(load=load, score=score, forecast=forecast)


def _must_start_again(before: Inputs, now: Inputs) -> bool:
    """Whether the code has changed, or the models and forecasts have been deleted."""
    return now.code != before.code or (before.has_results and not now.has_results)


def modelled_on(last: Receipt | None, stages: Stages, request: ModelRequest | None) -> date | None:
    """Return the value of `Receipt.modelled_on` once these stages have run."""
    if request:
        return request.today
    return last.modelled_on if last and stages == Stages() else None
