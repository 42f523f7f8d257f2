-- What a shot adds to its side's xG.
-- A rebound counts only if the earlier shots of its chain miss.
create or replace macro internal.chain_gain(xg, match_id, chain_id, shot_id) as
xg * coalesce(product(1 - xg) over (
    partition by match_id, chain_id order by shot_id
    rows between unbounded preceding and 1 preceding
), 1);
