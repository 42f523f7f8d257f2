-- A grid of scores does not add up to 1.
select match_id
from main.scoreline_probabilities
group by match_id
having not abs(sum(prob) - 1) < 1e-6
union all
select match_id
from main.forecast_probabilities
group by match_id, made_on
having not abs(sum(prob) - 1) < 1e-6;
