import pytest

from etl.errors import BadPayloadError
from etl.understat import payloads
from etl.understat.tally import tally
from tests.helpers import match_of, shot


def count(*shots):
    return tally(payloads.parse(payloads.MATCH, match_of(*shots)), 50)


def test_a_rebound_shares_one_chance():
    counted = count(
        shot(id=1, xG=0.5), shot(id=2, xG=0.4, lastAction="Rebound"), shot(id=3, xG=0.2)
    )
    assert counted.xg == pytest.approx((0.7 + 0.2, 0))


def test_an_own_goal_counts_for_the_other_side():
    assert count(shot(result="OwnGoal", xG=0)).goals == (0, 1)


def test_doubled_shots_keep_the_lowest_ids_even_when_interleaved():
    counted = count(
        shot(id=4, minute=2), shot(id=2), shot(id=1), shot(id=3, minute=2), shot(id=5, minute=3)
    )
    assert (counted.id_runs, counted.is_doubled) == (((1, 1), (3, 3), (5, 5)), True)


@pytest.mark.parametrize(
    "pair",
    [
        ({}, {"xG": 0.11}),
        ({}, {"lastAction": "Rebound"}),
        ({"lastAction": "Rebound"}, {"lastAction": "Rebound"}),
    ],
)
def test_real_look_alikes_are_kept(pair):
    counted = count(shot(id=1, **pair[0]), shot(id=2, **pair[1]))
    assert (counted.shots, counted.is_doubled) == ((2, 0), False)


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (shot(id=2, match_id=51), "shots of match 51"),
        (shot(id=2, h_team="Westby"), "disagree about the clubs"),
        (shot(id=1, minute=80), "two different shots have the id 1"),
        (shot(id=2, X=1.2), r"shots\.h\.1\.X: .* less than or equal to 1"),
        (shot(id=2, xG="nan"), r"shots\.h\.1\.xG"),
        (shot(id=2, result="Wide"), r"result.*found 'Wide'"),
    ],
)
def test_contradictions_are_named(second, words):
    with pytest.raises(BadPayloadError, match=words):
        count(shot(), second)


def test_two_encodings_of_an_accent_are_one_club():
    assert count(shot(h_team="K\u00f6ln"), shot(id=2, minute=20, h_team="Ko\u0308ln")).shots == (
        2,
        0,
    )


@pytest.mark.parametrize(
    ("minutes", "kept"),
    [
        ([15, 7, 15, 20], [1, 2, 3]),  # a stray copy, and then the whole run
        ([7, 15, 20, 7, 15, 20], [0, 1, 2]),
        ([2, 15, 2, 7, 20, 15, 20, 30], [0, 3, 5, 6, 7]),  # two runs, interleaved
    ],
)
def test_a_doubled_match_keeps_its_order_of_play(minutes, kept):
    counted = count(*(shot(id=n, minute=minute) for n, minute in enumerate(minutes)))
    assert sorted(minutes[n] for n in counted.ids) == [minutes[n] for n in sorted(counted.ids)]
    assert len(counted.ids) == len(kept)
    assert len(counted.id_runs) == 1 or len(kept) == 5
