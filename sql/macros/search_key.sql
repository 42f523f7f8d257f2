-- Like fold_name, and also the same for Müller and Mueller, Đurić and Djuric, or Eto'o and Etoo.
create or replace macro internal.search_key(name) as
replace(
    regexp_replace(translate(main.fold_name(name), '.,''', ''), '([aou])e', '\1', 'g'), 'dj', 'd'
);
