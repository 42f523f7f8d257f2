create or replace view main.last_forecasts as
select f.* replace (m.match_date as match_date)
from main.forecasts as f
inner join main.matches as m on f.match_id = m.match_id
where f.made_on <= m.match_date or not m.is_played
qualify row_number() over (partition by f.match_id order by f.is_backtest asc, f.made_on desc) = 1;
