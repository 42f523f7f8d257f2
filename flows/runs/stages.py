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

    @property
    def is_empty(self) -> bool:
        return not (self.load or self.score or self.forecast)


def stages_needed(last: Receipt | None, inputs: Inputs, request: ModelRequest | None) -> Stages:
    """Compare the home's files with those of the last publish. `last` is None if it is unknown."""
    needs_modelling = inputs.has_been_modelled or request is not None
    if last is None or _must_start_again(last.inputs, inputs):
        return Stages(
            recreate_tables=True, load=True, score=needs_modelling, forecast=needs_modelling
        )
    # After a warning or a problem, every stage runs again, so that each night shows it.
    load = inputs.data != last.inputs.data or last.had_complaints
    if not needs_modelling:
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
    return now.code != before.code or (before.has_been_modelled and not now.has_been_modelled)


def modelled_on(last: Receipt | None, stages: Stages, request: ModelRequest | None) -> date | None:
    """Return the day for which the model flow is done, once these stages have run.

    None means that it is not done. A command such as `ingest` may have brought enough shots to
    make the model stale, and only a request looks into that.
    """
    if request:
        return request.today
    return last.modelled_on if last and stages.is_empty else None
