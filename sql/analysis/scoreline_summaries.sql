create or replace view main.scoreline_summaries as
with sums as (
    select
        p.match_id,
        sum(case when p.home_goals > 0 and p.away_goals > 0 then p.prob else 0 end)
            as both_score_prob,
        sum(case when p.home_goals + p.away_goals > 1 then p.prob else 0 end) as over_1_5_prob,
        sum(case when p.home_goals + p.away_goals > 2 then p.prob else 0 end) as over_2_5_prob,
        sum(case when p.home_goals + p.away_goals > 3 then p.prob else 0 end) as over_3_5_prob,
        sum(case when p.away_goals = 0 then p.prob else 0 end) as home_clean_sheet_prob,
        sum(case when p.home_goals = 0 then p.prob else 0 end) as away_clean_sheet_prob,
        sum(case
            when p.home_goals = m.home_goals and p.away_goals = m.away_goals then p.prob
            else 0
        end) as real_score_prob,
        sum(case
            when sign(p.home_goals - p.away_goals) = sign(m.home_goals - m.away_goals) then p.prob
            else 0
        end) as real_result_prob
    from main.scoreline_probabilities as p
    inner join main.matches as m on p.match_id = m.match_id
    group by p.match_id
)

select
    m.match_id,
    m.league,
    m.season,
    m.match_date,
    m.home_team,
    m.away_team,
    m.home_goals,
    m.away_goals,
    s.both_score_prob,
    s.over_1_5_prob,
    s.over_2_5_prob,
    s.over_3_5_prob,
    1 - s.over_1_5_prob as under_1_5_prob,
    1 - s.over_2_5_prob as under_2_5_prob,
    1 - s.over_3_5_prob as under_3_5_prob,
    s.home_clean_sheet_prob,
    s.away_clean_sheet_prob,
    s.real_score_prob,
    s.real_result_prob,
    -log2(nullif(s.real_result_prob, 0)) as surprise_bits,
    m.data_status
from sums as s
inner join main.matches as m on s.match_id = m.match_id;
