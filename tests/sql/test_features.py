def test_flags(given):
    given.add("matches")
    given.shot(last_action="throughball", assister="Bo", result="goal")
    given.shot(last_action="standard", situation="penalty")
    given.shot(last_action="cross", body_part="head")
    given.shot(last_action="rebound", body_part="left_foot")
    given.shot(result="own_goal")
    assert given.rows("""
        select after_through_ball, after_standard, after_cross, after_rebound,
            is_goal, is_penalty, is_assisted, is_foot
        from shot_features order by shot_id
    """) == [
        (1, 0, 0, 0, 1, 0, 1, 1),
        (0, 1, 0, 0, 0, 1, 0, 1),
        (0, 0, 1, 0, 0, 0, 0, 0),
        (0, 0, 0, 1, 0, 0, 0, 1),
    ]


def test_a_stoppage_is_kept_from_the_model_but_not_from_the_analyst(given):
    given.add("matches")
    given.shot(last_action="corner_awarded", assister="Bo")
    given.shot(last_action="foul", assister="Bo", body_part="head")
    given.shot(last_action="goal")
    given.shot(last_action="tackle")
    assert given.rows("""
        select f.last_action, d.last_action
        from shot_features f join shot_details d using (shot_id) order by shot_id
    """) == [("pass", "corner_awarded"), ("cross", "foul"), ("none", "goal"), ("tackle", "tackle")]


def test_lengths_and_sides(given):
    given.add("matches")
    given.shot(x=0.83, y=0.789, body_part="left_foot")
    given.shot(x=0.83, y=0.789)
    query = "select goal_line_m, centre_line_m, is_outside_foot from shot_features order by shot_id"
    assert given.rows(query) == [(16.5, 20.16, True), (16.5, 20.16, False)]


def test_the_strong_foot_is_judged_on_earlier_shots_only(given):
    # The later match has the lower ids, as it does when the earlier one has been revised.
    given.add("matches", match_id=2, match_date="2020-10-01")
    given.add("matches")
    given.shot(match_id=2, body_part="right_foot")
    given.shot(result="own_goal", body_part="right_foot")
    for body_part in ("left_foot", "left_foot", "head"):
        given.shot(body_part=body_part)
    query = "select is_strong_foot, foot_share from shot_features order by shot_id"
    assert given.rows(query) == [(False, 0.25), (None, 0.5), (True, 0.6667), (None, None)]


def test_a_rebound_joins_its_own_sides_last_attempt(given):
    given.add("matches")
    given.shot(last_action="rebound")
    given.shot(side="away")
    given.shot(last_action="rebound")
    given.shot()
    given.shot(result="own_goal")
    given.shot(last_action="rebound")
    assert given.rows("select shot_id, chain_id from shot_features order by 1") == [
        (1, 1), (2, 2), (3, 1), (4, 4), (6, 4),
    ]  # fmt: skip


def test_the_score_before_follows_ids_and_counts_own_goals(given):
    given.add("matches")
    given.shot(minute=47, result="goal")
    given.shot(minute=46, side="away")
    given.shot(minute=50, side="away", result="own_goal")
    given.shot(minute=60)
    assert given.rows("""
        select goals_for_before, goals_against_before, score_state from shot_details order by shot_id
    """) == [(0, 0, "level"), (0, 1, "trailing"), (2, 0, "leading")]


def test_the_move_reaches_back_one_minute(given):
    given.add("matches")
    for minute, x in ((10, 0.83), (11, 0.885), (11, 0.95), (20, 0.9)):
        given.shot(minute=minute, x=x)
    assert given.rows("""
        select minutes_since_shot, previous_distance_m, second_previous_distance_m
        from shot_features order by shot_id
    """) == [(None, None, None), (1, 16.5, None), (0, 11, 16.5), (9, None, None)]
