-- Made-up matches and shots of every kind, in place of the real tables. A model's values for them
-- are saved with it, so a change here makes every saved model unusable.
create view main.matches as
select
    n as match_id,
    date '2020-09-01' + n::integer as match_date
from (select unnest(range(20)) as n) as numbers;

create view main.shots as
select
    n as shot_id,
    n // 30 as match_id,
    'EPL' as league,
    2020 as season,
    n % 30 * 3 + n % 4 as minute,
    ['home', 'away', 'home'][n % 3 + 1] as side,
    n % 7 as player_id,
    1 - (n * 37 % 101 + 1) / 300 as x,
    0.2 + n * 53 % 103 / 170 as y,
    ['goal', 'saved_shot', 'missed_shots', 'blocked_shot', 'missed_shots'][n % 5 + 1] as result,
    case
        when n % 41 = 0 then 'penalty'
        else ['open_play', 'from_corner', 'set_piece', 'direct_freekick'][n // 2 % 7 % 4 + 1]
    end as situation,
    ['left_foot', 'right_foot', 'right_foot', 'head'][n // 3 % 4 + 1] as body_part,
    [
        'pass', 'cross', 'none', 'rebound', 'standard', 'throughball', 'aerial', 'chipped', 'foul',
        'take_on', 'corner_awarded'
    ][n % 11 + 1] as last_action,
    if(n % 13 < 8, 'someone', null) as assister,
    false as is_own_goal,
    (n * 29 % 97 + 1) / 200 as understat_xg
from (select unnest(range(600)) as n) as numbers;
