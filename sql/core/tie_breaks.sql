-- What each season's table is ranked by, as places in the list of scores that table_ties.sql
-- begins and table_h2h.sql ends. A league with no rules gets the commonest.
create or replace table internal.tie_breaks as
with held as (
    select distinct
        league,
        season
    from main.matches
),

ruled as (
    select
        h.league,
        h.season,
        coalesce(r.relegated, 1) as relegated,
        coalesce(r.play_off_places, 0) as play_off_places,
        string_split(coalesce(r.ranked_by, 'points goal_difference goals'), ' ') as criteria
    from held as h
    asof left join internal.league_rules as r on h.league = r.league and h.season >= r.from_season
),

steps as (
    select
        league,
        season,
        relegated,
        play_off_places,
        generate_subscripts(criteria, 1) as step,
        unnest(criteria) as criterion
    from ruled
),

placed as (
    select
        *,
        list_position([
            'points', 'points_per_game', 'play_off', 'goal_difference', 'goals', 'away_goals',
            'wins', 'away_wins', 'h2h_points', 'h2h_goal_difference', 'h2h_goals', 'h2h_away_goals'
        ], criterion) as place,
        bool_or(criterion like 'h2h%') over (partition by league, season order by step) as is_late
    from steps
)

select
    league,
    season,
    any_value(relegated) as relegated,
    any_value(play_off_places) as play_off_places,
    bool_or(criterion = 'play_off') as has_play_off_for_ties,
    list(criterion order by step) as criteria,
    list(place order by step) as places,
    list(place order by step) filter (where not is_late) as places_before_h2h
from placed
group by league, season
order by league, season;
