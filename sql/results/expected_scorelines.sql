create or replace table main.expected_scorelines as
select
    m.match_id,
    m.league,
    m.season,
    m.match_date,
    m.home_team,
    m.away_team,
    m.home_goals,
    m.away_goals,
    m.data_status,
    scored.model_id,
    ours.home_xg,
    ours.away_xg,
    ours.home_xg_sum,
    ours.away_xg_sum,
    ours.home_npxg,
    ours.away_npxg,
    ours.home_win_prob,
    ours.draw_prob,
    ours.away_win_prob,
    ours.likeliest_home_goals,
    ours.likeliest_away_goals,
    3 * ours.home_win_prob + ours.draw_prob as home_xpts,
    3 * ours.away_win_prob + ours.draw_prob as away_xpts,
    coalesce(m.understat_home_xg, theirs.home_xg) as understat_home_xg,
    coalesce(m.understat_away_xg, theirs.away_xg) as understat_away_xg,
    coalesce(m.understat_home_win_prob, theirs.home_win_prob) as understat_home_win_prob,
    coalesce(m.understat_draw_prob, theirs.draw_prob) as understat_draw_prob,
    coalesce(m.understat_away_win_prob, theirs.away_win_prob) as understat_away_win_prob,
    3 * coalesce(m.understat_home_win_prob, theirs.home_win_prob)
    + coalesce(m.understat_draw_prob, theirs.draw_prob) as understat_home_xpts,
    3 * coalesce(m.understat_away_win_prob, theirs.away_win_prob)
    + coalesce(m.understat_draw_prob, theirs.draw_prob) as understat_away_xpts,
    blend.home_xg as blend_home_xg,
    blend.away_xg as blend_away_xg,
    blend.home_win_prob as blend_home_win_prob,
    blend.draw_prob as blend_draw_prob,
    blend.away_win_prob as blend_away_win_prob,
    3 * blend.home_win_prob + blend.draw_prob as blend_home_xpts,
    3 * blend.away_win_prob + blend.draw_prob as blend_away_xpts
from main.matches as m
inner join internal.scored as scored on m.match_id = scored.match_id
inner join main.scoreline_comparison as ours
    on m.match_id = ours.match_id and ours.xg_source = 'shotbase'
inner join main.scoreline_comparison as theirs
    on m.match_id = theirs.match_id and theirs.xg_source = 'understat'
left join main.scoreline_comparison as blend
    on m.match_id = blend.match_id and blend.xg_source = 'blend'
order by m.match_id;
