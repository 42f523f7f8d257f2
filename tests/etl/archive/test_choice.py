"""Which version of a match or list counts, by the rules in docs/importing.md."""

import json
from datetime import date, datetime, timedelta

import pytest

from etl.archive import envelope
from etl.archive.file_names import IMPORTED, json_file_name
from etl.archive.imports import ImportRecord
from etl.archive.list_choice import chosen_list
from etl.archive.match_choice import choose_all
from etl.archive.stamp import Stamp
from etl.archive.store import Archive
from etl.files import write_atomically
from etl.simulation.league import SimulatedLeague

LEAGUE = SimulatedLeague("EPL", clubs=4)
FIXTURE = next(LEAGUE.fixtures(2020))
MATCH_ID, WHOLE = int(FIXTURE["id"]), LEAGUE.match(FIXTURE)


class Arrivals:
    """Puts payloads into an archive, a day apart, as if fetched or imported."""

    def __init__(self, folder):
        self.folder, self.now = folder, datetime(2021, 7, 1)

    def add(self, how, payload):
        self.now += timedelta(days=1)
        fetched = (self.now, self.now.date()) if how == "fetched" else (None, None)
        stamp = Stamp("EPL", 2020, MATCH_ID if "shots" in payload else None, *fetched)
        content = json.dumps(payload).encode()
        file = json_file_name(stamp, content, None if how == "fetched" else IMPORTED)
        write_atomically(self.folder / file, envelope.wrap(stamp, content), durable=False)
        if how != "fetched":
            record = ImportRecord(
                import_id=self.now.day, imported_at=self.now, paths=[], matches=1, lists=0,
                replaces=how == "replacing", files=[file],
            )  # fmt: skip
            Archive(self.folder).record_import(record)
        return file

    def match(self):
        return choose_all(Archive(self.folder)).get(MATCH_ID)

    def results(self):
        return sum(
            fixture.is_played for fixture in chosen_list(Archive(self.folder), ("EPL", 2020))
        )


@pytest.fixture
def arrivals(tmp_path):
    return Arrivals(tmp_path)


def altered(change, match=WHOLE):
    shots = {side: [shot | change(shot) for shot in match["shots"][side]] for side in "ha"}
    return match | {"shots": shots}


REVISED = altered(lambda shot: {"id": str(int(shot["id"]) + 500)})
MOVED = altered(lambda shot: {"Y": "0.511"})
ROUNDED = altered(lambda shot: {"X": shot["X"][:4]})
WRONG_XG = altered(lambda shot: {"xG": "0.5"})
NO_LINE_UPS = WHOLE | {"rosters": {"h": {}, "a": {}}}
ONE_SIDE = WHOLE | {"shots": WHOLE["shots"] | {"a": []}}

# The first version, the second, and which of them counts.
CONTESTS = {
    "the better status": (("fetched", WHOLE), ("fetched", WRONG_XG), 0),
    "a whole over a part": (("imported", WHOLE), ("imported", ONE_SIDE), 0),
    "line-ups": (("imported", WHOLE), ("fetched", NO_LINE_UPS), 0),
    "the later fetch": (("fetched", REVISED), ("fetched", WHOLE), 1),
    "a fetch over a later import": (("fetched", WHOLE), ("imported", REVISED), 0),
    "higher shot ids": (("imported", WHOLE), ("imported", REVISED), 1),
    "more digits": (("imported", ROUNDED), ("imported", WHOLE), 1),
    "the first import": (("imported", MOVED), ("imported", altered(lambda shot: {"Y": "0.522"})), 0),
    "replace over a fetch": (("fetched", WHOLE), ("replacing", MOVED), 1),
    "replace, even with a fault": (("fetched", WHOLE), ("replacing", WRONG_XG), 1),
    "a fetch after a replace": (("replacing", MOVED), ("fetched", WHOLE), 1),
    "no replace by a part of another revision": (("fetched", REVISED), ("replacing", ONE_SIDE), 0),
}  # fmt: skip


@pytest.mark.parametrize("rule", CONTESTS)
def test_the_version_that_counts(arrivals, rule):
    *versions, winner = CONTESTS[rule]
    arrivals.add("fetched", listing())
    files = [arrivals.add(*version) for version in versions]
    assert arrivals.match().version.files == (files[winner],)


def test_a_part_that_replaces_is_joined_to_the_rest_of_its_match(arrivals):
    files = arrivals.add("imported", WHOLE), arrivals.add("replacing", altered(lambda shot: {"Y": "0.5"}, ONE_SIDE))  # fmt: skip
    match = arrivals.match()
    assert (match.version.files, match.status) == (files, "complete")


def listing(today=date(2022, 1, 1)):
    return LEAGUE.listing(2020, today)


EARLY = listing(date(2020, 11, 1))


@pytest.mark.parametrize(
    ("first", "second", "results"),
    [
        (("fetched", EARLY), ("fetched", listing()), 12),
        (("imported", listing()), ("imported", EARLY), 12),
        (("imported", listing()), ("replacing", EARLY), 4),
        (("imported", listing()), ("fetched", EARLY), 4),
    ],
    ids=["the later fetch", "more results", "replace", "retracted by the site"],
)
def test_the_list_that_counts(arrivals, first, second, results):
    arrivals.add(*first)
    arrivals.add(*second)
    assert arrivals.results() == results


def test_an_import_is_ahead_of_a_list_that_was_fetched_before_its_results(arrivals):
    arrivals.now = datetime(2020, 10, 31)
    arrivals.add("fetched", EARLY)
    arrivals.add("imported", listing())
    assert arrivals.results() == 12


def test_shots_stop_counting_when_the_site_retracts_their_result(arrivals):
    arrivals.add("fetched", WHOLE)
    assert arrivals.match().status == "complete"
    arrivals.add("fetched", listing() | {"dates": listing()["dates"][1:]})
    assert arrivals.match() is None
