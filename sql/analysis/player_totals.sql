create or replace macro main.player_totals(from_date := null, to_date := null) as table
    select * exclude (league, season, team_id, team)
    from internal.player_sums(from_date, to_date, false, false);
