import pytest

from flows.options import Options

HERE = "http://127.0.0.1:9"


@pytest.mark.parametrize(
    ("given", "sources", "are_sources_chosen"),
    [
        ({}, ["mirror", "understat", "openfootball"], False),
        ({"base_url": HERE}, ["understat"], True),
        ({"mirror_url": HERE}, ["mirror"], True),
        ({"openfootball_url": HERE, "mirror_url": HERE}, ["mirror", "openfootball"], False),
        ({"source": "Understat, mirror", "openfootball_url": HERE}, ["understat", "mirror"], True),
    ],
)
def test_the_sources_follow_from_the_options(given, sources, are_sources_chosen):
    options = Options(**given)
    # A schedule hands its options to each run in this way.
    handed_on = Options.model_validate(options.model_dump(mode="json"))
    for each in (options, handed_on):
        assert (each.sources, each.are_sources_chosen) == (sources, are_sources_chosen)
