create or replace view main.player_percentiles as
with grouped as (
    select
        *,
        case
            when usual_position = 'dc' then 'centre_back'
            when usual_position in ('dl', 'dr', 'dml', 'dmr') then 'full_back'
            when usual_position in ('dmc', 'mc') then 'midfielder'
            when usual_position in ('ml', 'mr', 'amc', 'aml', 'amr', 'fwl', 'fwr')
                then 'attacking_midfielder'
            when usual_position = 'fw' then 'forward'
        end as position_group
    from internal.player_league_seasons
    -- The floor is 900 minutes. Early in a season it is a third of the most played, or 270.
    qualify
        minutes >= least(900, greatest(270, max(minutes) over (partition by league, season) / 3))
),

rates as (
    select
        league,
        season,
        player_id,
        player,
        position_group,
        minutes,
        unnest([
            'attempts', 'goals', 'npxg', 'xg_assisted', 'understat_xg_chain', 'understat_xg_buildup'
        ]) as statistic,
        unnest([
            attempts_per_90, goals_per_90, npxg_per_90, xg_assisted_per_90,
            understat_xg_chain_per_90, understat_xg_buildup_per_90
        ]) as per_90
    from grouped
    where position_group is not null
)

select
    league,
    season,
    player_id,
    player,
    position_group,
    minutes,
    statistic,
    per_90,
    -- Half of those who are level count as below, so that a common 0 is not a high percentile.
    50 * (cume_dist() over in_order + (rank() over in_order - 1) / count(*) over alike)
        as percentile,
    (count(*) over alike)::integer as peers
from rates
where per_90 is not null
window
    alike as (partition by league, season, position_group, statistic),
    in_order as (partition by league, season, position_group, statistic order by per_90);
