from collections import Counter

import pytest

from etl.understat.clubs import club_named, name_key, shipped_clubs


@pytest.mark.parametrize(
    ("name", "team_id"),
    [
        ("PSG", 161),
        ("wolves", 229),
        ("Spurs", 82),
        ("Inter Milan", 106),
        ("KOLN", 134),
        ("Parma", 204),
        ("Northby", None),
    ],
)
def test_clubs_are_known_by_everyday_names(name, team_id):
    assert getattr(club_named(name), "team_id", None) == team_id


def test_only_parma_names_two_clubs():
    keys = Counter(
        key for c in shipped_clubs() for key in {*map(name_key, (c.name, *c.other_names))}
    )
    assert [key for key, count in keys.items() if count > 1] == ["parma"]
