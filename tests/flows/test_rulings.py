"""The user's own rulings, in the home's rulings.csv."""

import pytest

from tests.helpers import cli, rows, run_pipeline, value

HEADER = "league,season,kind,team,points_deducted,match_id,home_goals,away_goals,ruled_on,reason\n"


@pytest.fixture
def leader(home, ingested):
    return rows(home, "select team, points from league_tables where position = 1")[0]


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "EPL,2020,deduction,{},30,,,,2021-02-20,debts\n",
        "\ufeffLeague;Season;Kind;Team;Points deducted;Ruled on\r\nPremier League;2020/21;Deduction;{};30;20/02/2021\r\n;;;;;\r\n",
    ],
)
def test_a_ruling_applies_at_the_next_run_and_survives_a_rebuild(home, site, leader, text):
    home.rulings.write_text(text.format(leader[0].upper()), encoding="utf-8")
    query = "select team, points, points_deducted from league_tables where position = 4"
    run_pipeline("ingest", home, site)
    assert rows(home, query) == [(leader[0], leader[1] - 30, 30)]
    home.database.unlink()
    cli("rebuild", home=home)
    assert rows(home, query) == [(leader[0], leader[1] - 30, 30)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("EPL,2020,deduction,Nowhere,3,,,,,", "no club of EPL 2020/21 is called 'Nowhere'"),
        ("EPL,2020,deduction,{},,,,,,", "needs a value for points_deducted"),
        ("EPL,2020,fine,{},3,,,,,", "'fine' is not one of"),
        ("EPL,2020,awarded,{},,7,3,0,,", "have no match 7"),
    ],
)
def test_a_wrong_ruling_is_named_and_changes_nothing(home, leader, line, cause):
    home.rulings.write_text(HEADER + line.format(leader[0]) + "\n")
    said = cli("rebuild", home=home, status=1).stderr
    assert "rulings.csv" in said and "line 2" in said and cause in said
    assert value(home, "select max(points) from league_tables") == leader[1]


def test_the_seasons_chances_follow_a_deduction_with_no_new_night(modelled_copy):
    home = modelled_copy
    latest = "from season_forecasts qualify made_on = max(made_on) over ()"
    frozen = rows(home, "from season_forecasts order by all")
    team, points, chance = rows(home, f"select team, points, title_prob {latest} order by 3 desc")[
        0
    ]
    home.rulings.write_text(HEADER + f"EPL,2021,deduction,{team},24,,,,2022-03-03,\n")
    cli("rebuild", home=home)
    ((now, smaller),) = rows(
        home, f"select points, title_prob from ({latest}) where team = '{team}'"
    )
    assert now == points - 24 and smaller < chance / 2
    assert rows(home, "from season_forecasts where made_on < '2022-03-03' order by all") == frozen
    assert "left out" not in cli("rebuild", home=home).stderr
