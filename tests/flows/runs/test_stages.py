"""Which stages a run needs, given the last publish and the home's files."""

from dataclasses import replace
from datetime import date

import pytest

from flows.runs.receipt import Inputs, Receipt
from flows.runs.stages import ModelRequest, Stages, modelled_on, stages_needed

TODAY, TOMORROW = date(2022, 3, 1), date(2022, 3, 2)
SAME = Inputs("code", "data", "models", "evaluations", "frozen", has_been_modelled=True)
LAST = Receipt("checksum", SAME, modelled_on=TODAY, had_complaints=False)
NOT_MODELLED = replace(SAME, has_been_modelled=False)
NEVER_MODELLED = Receipt("checksum", NOT_MODELLED, modelled_on=None, had_complaints=False)
NIGHT, INGEST = ModelRequest(TODAY), None

NOTHING = Stages()
FORECAST = Stages(forecast=True)
MODEL = Stages(score=True, forecast=True)
LOAD_AND_MODEL = replace(MODEL, load=True)
EVERYTHING = replace(LOAD_AND_MODEL, recreate_tables=True)
RECREATE_AND_LOAD = Stages(recreate_tables=True, load=True)

CASES = {
    "a first night": (None, NOT_MODELLED, NIGHT, EVERYTHING),
    "a first ingest": (None, NOT_MODELLED, INGEST, RECREATE_AND_LOAD),
    "a rebuild keeps the results": (None, SAME, INGEST, EVERYTHING),
    "a second night on one day": (LAST, SAME, NIGHT, NOTHING),
    "a quiet night": (LAST, SAME, ModelRequest(TOMORROW), FORECAST),
    "a quiet ingest": (LAST, SAME, INGEST, NOTHING),
    "new data at night": (LAST, replace(SAME, data="new"), NIGHT, LOAD_AND_MODEL),
    "new data gets xG in an ingest": (LAST, replace(SAME, data="new"), INGEST, LOAD_AND_MODEL),
    "new data and no model": (NEVER_MODELLED, replace(NOT_MODELLED, data="new"), INGEST, Stages(load=True)),
    "the first model": (NEVER_MODELLED, NOT_MODELLED, NIGHT, MODEL),
    "a model after an ingest": (replace(LAST, modelled_on=None), SAME, NIGHT, MODEL),
    "a refit": (LAST, SAME, ModelRequest(TODAY, refit=True), MODEL),
    "a pin": (LAST, SAME, ModelRequest(TODAY, use="auto"), MODEL),
    "a changed model file": (LAST, replace(SAME, models="cut"), INGEST, MODEL),
    "an evaluation": (LAST, replace(SAME, evaluations="new"), INGEST, MODEL),
    "a changed frozen file": (LAST, replace(SAME, frozen_forecasts="cut"), INGEST, FORECAST),
    "an earlier fault": (replace(LAST, had_complaints=True), SAME, NIGHT, LOAD_AND_MODEL),
    "new code": (LAST, replace(SAME, code="new"), INGEST, EVERYTHING),
    "deleted results": (LAST, NOT_MODELLED, INGEST, RECREATE_AND_LOAD),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_stages_needed(case):
    last, inputs, request, expected = CASES[case]
    assert stages_needed(last, inputs, request) == expected


def test_the_model_flow_counts_as_done_until_another_command_changes_something():
    assert modelled_on(LAST, FORECAST, ModelRequest(TOMORROW)) == TOMORROW
    assert modelled_on(LAST, NOTHING, INGEST) == TODAY
    assert modelled_on(LAST, LOAD_AND_MODEL, INGEST) is None
