-- Like fold_name, and also the same for Müller and Mueller, or Đurić and Djuric.
create or replace macro internal.search_key(name) as
replace(regexp_replace(main.fold_name(name), '([aou])e', '\1', 'g'), 'dj', 'd');
