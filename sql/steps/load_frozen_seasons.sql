-- Of one day's forecasts, the last. Only for seasons that are held.
create or replace temp table last_of_day as
select f.*
from frozen as f
semi join main.seasons as s on f.league = s.league and f.season = s.season
qualify f.file = max(f.file) over (partition by f.league, f.season, f.made_on);

insert into main.season_forecasts by name
select * exclude (position_probs, inputs, file) from last_of_day;

insert into main.season_positions
select
    league,
    season,
    made_on,
    team_id,
    generate_subscripts(position_probs, 1) as position,
    unnest(position_probs) as prob
from last_of_day;
