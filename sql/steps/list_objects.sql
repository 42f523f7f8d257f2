-- Every table, view and macro in the file, with its comment and columns.
with fields as (
    select
        schema_name,
        table_name as name,
        list(column_name order by column_index) as names
    from duckdb_columns()
    where database_name = current_database()
    group by schema_name, table_name
),

found as (
    select
        schema_name,
        table_name as name,
        'table' as kind,
        comment
    from duckdb_tables()
    where database_name = current_database()
    union all
    select
        schema_name,
        view_name as name,
        'view' as kind,
        comment
    from duckdb_views()
    where database_name = current_database() and not internal
    union all
    select distinct
        schema_name,
        function_name as name,
        if(function_type = 'macro', 'macro', 'macro table') as kind,
        comment
    from duckdb_functions()
    where database_name = current_database() and not internal
)

select
    o.schema_name,
    o.name,
    o.kind,
    o.comment,
    coalesce(if(o.kind in ('table', 'view'), f.names, null), []) as names
from found as o
left join fields as f on o.schema_name = f.schema_name and o.name = f.name
order by o.schema_name, o.name;
