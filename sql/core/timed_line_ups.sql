-- One row for each club and match in which its line-up is held and gives minutes.
create or replace table internal.timed_line_ups as
select
    match_id,
    team_id
from main.appearances
group by match_id, team_id
having max(minutes) > 0
order by match_id, team_id;
