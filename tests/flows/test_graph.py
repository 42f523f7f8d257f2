"""What a Prefect user sees of our flows."""

import pytest
from prefect import flow
from prefect.runtime import flow_run

from etl.simulation.league import SimulatedLeague
from flows.evaluate import evaluate
from flows.import_files import import_files
from flows.nightly import nightly
from flows.options import Options
from flows.rebuild import rebuild
from flows.runs.failures import RunError
from tests.helpers import options_for, prefect_search, shots_of, value, wait_for


def children(url, parent_id):
    return prefect_search(
        url,
        "flow_runs",
        flow_runs={"parent_flow_run_id": {"any_": [parent_id]}},
        sort="START_TIME_ASC",
    )


def tasks(url, run, count):
    def found():
        listed = prefect_search(
            url,
            "task_runs",
            flow_runs={"id": {"any_": [run["id"]]}},
            sort="EXPECTED_START_TIME_ASC",
        )
        ended = [
            t["name"]
            for t in listed
            if t["state_type"] == "COMPLETED" and "shotbase" not in t["name"]
        ]
        return len(ended) == count and ended

    return wait_for(found, 30)


def test_a_night_inside_a_users_flow_shows_each_step_and_what_failed(home, site, prefect_url):
    site.fault = lambda path, _: (
        (404, b"") if path.endswith(f"/{site.match_ids(2020)[3]}") else None
    )

    @flow
    def theirs():
        with pytest.raises(RunError):
            nightly(options_for(home, site))
        return flow_run.id

    (night,) = children(prefect_url, theirs())
    assert night["name"].startswith("run 2020 from understat")
    assert night["state_type"] == "FAILED"
    assert f"match {site.match_ids(2020)[3]}" in night["state"]["message"]
    steps = ["fetch understat", "load", "choose or fit xG", "score", "forecast", "check", "publish"]
    assert tasks(prefect_url, night, len(steps)) == steps
    own = {"flow_run_id": {"any_": [night["id"]]}}
    assert "incomplete" in str(
        prefect_search(
            prefect_url, "artifacts", artifacts=own | {"key": {"any_": ["shotbase-run"]}}
        )
    )
    wait_for(lambda: "Published" in str(prefect_search(prefect_url, "logs", logs=own)), 30)


@pytest.mark.slow
def test_import_rebuild_and_evaluate_are_flows(home, save, prefect_url):
    options = Options(home=home.path)
    import_files(
        [
            save(
                "EPL.csv",
                shots_of(SimulatedLeague("EPL"), 2020).assign(
                    xG=lambda s: s["xG"].mask(s.index < 40, "0")
                ),
            )
        ],
        options,
    )
    rebuild(options)
    assert evaluate(options) == str(home.report)
    assert value(home, "select list(command || ' ' || outcome order by run_id) from runs") == [
        "import complete",
        "rebuild complete",
        "evaluate complete",
    ]
    for key, word in (
        ("shotbase-model-quality", "neural_net"),
        ("shotbase-faulty-matches", "xg_mismatch"),
    ):
        assert word in str(
            prefect_search(prefect_url, "artifacts", artifacts={"key": {"any_": [key]}})
        )


def test_the_form_has_defaults_and_descriptions():
    form = nightly.parameters.model_dump()
    assert not form["required"]
    assert all(
        field["description"] for field in form["definitions"]["Options"]["properties"].values()
    )
