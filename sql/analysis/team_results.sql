-- Each played match from each club's side. The result is the official one. Comparisons with xG use
-- the result on the pitch, and leave out a match whose shots are not whole.
create or replace table internal.team_results as
with on_the_pitch as (
    select
        m.match_id,
        m.league,
        m.season,
        m.match_date,
        m.data_status,
        unnest(['home', 'away']) as side,
        unnest([m.home_team_id, m.away_team_id]) as team_id,
        unnest([m.home_team, m.away_team]) as team,
        unnest([m.away_team_id, m.home_team_id]) as opponent_id,
        unnest([m.away_team, m.home_team]) as opponent,
        unnest([m.home_goals, m.away_goals]) as scored,
        unnest([m.away_goals, m.home_goals]) as conceded,
        unnest([e.home_xg, e.away_xg]) as xg_for,
        unnest([e.away_xg, e.home_xg]) as xg_against,
        unnest([e.home_npxg, e.away_npxg]) as npxg_for,
        unnest([e.away_npxg, e.home_npxg]) as npxg_against,
        unnest([e.home_xpts, e.away_xpts]) as xpts,
        unnest([e.home_win_prob, e.away_win_prob]) as win_prob,
        e.draw_prob,
        unnest([e.blend_home_xg, e.blend_away_xg]) as blend_xg_for,
        unnest([e.blend_away_xg, e.blend_home_xg]) as blend_xg_against,
        unnest([e.blend_home_xpts, e.blend_away_xpts]) as blend_xpts,
        unnest([e.understat_home_xpts, e.understat_away_xpts]) as understat_xpts,
        unnest([u.home_xg, u.away_xg]) as understat_xg_for,
        unnest([u.away_xg, u.home_xg]) as understat_xg_against,
        unnest([m.home_ppda, m.away_ppda]) as ppda,
        unnest([m.away_ppda, m.home_ppda]) as opponent_ppda,
        unnest([m.home_deep_completions, m.away_deep_completions]) as deep_completions,
        unnest([m.away_deep_completions, m.home_deep_completions]) as opponent_deep_completions
    from main.matches as m
    left join main.expected_scorelines as e on m.match_id = e.match_id and m.is_reliable
    left join internal.match_signals as u on m.match_id = u.match_id
    where m.is_played
),

with_points as (
    select
        *,
        case sign(scored - conceded) when 1 then 3 when 0 then 1 else 0 end as pitch_points
    from on_the_pitch
)

select
    p.* exclude (scored, conceded, win_prob, draw_prob), -- noqa: RF02
    r.match_id is not null as is_awarded,
    coalesce(if(p.side = 'home', r.home_goals, r.away_goals), p.scored) as goals_for,
    coalesce(if(p.side = 'home', r.away_goals, r.home_goals), p.conceded) as goals_against,
    case
        when r.match_id is null then p.pitch_points
        when r.team_id is null then 1
        when r.team_id = p.team_id then 3
        else 0
    end as points,
    p.pitch_points - p.xpts as points_over_xpts,
    9 * p.win_prob + p.draw_prob - p.xpts * p.xpts as points_variance,
    p.scored - p.xg_for as goals_over_xg,
    p.conceded - p.xg_against as goals_against_over_xg
from with_points as p
left join main.rulings as r on p.match_id = r.match_id and r.kind = 'awarded'
order by p.league, p.season, p.match_id, p.side;
