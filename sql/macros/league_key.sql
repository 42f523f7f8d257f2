-- One text for all the ways of writing a league, such as EPL, Premier League or ENG-Premier League.
create or replace macro internal.league_key(name) as
replace(
    regexp_replace(lower(name::varchar), '^(eng|esp|ger|ita|fra)-|[\s_-]', '', 'g'),
    'premierleague', 'epl'
);
