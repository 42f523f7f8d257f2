-- 2015 for 2015, '2015/16' or '2015-2016'.
create or replace macro internal.start_year(season) as
case
    when season is null then null
    when
        regexp_full_match(trim(season::varchar), '20\d\d([/-](20)?\d\d)?')
        and (
            length(trim(season::varchar)) = 4
            or right(trim(season::varchar), 2)::integer
            = (left(trim(season::varchar), 4)::integer + 1) % 100
        )
        then left(trim(season::varchar), 4)::integer
    else error('''' || season::varchar || ''' is not a season; write 2015 or ''2015/16''')
end;
