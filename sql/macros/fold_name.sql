-- strip_accents leaves letters that are not a plain letter plus an accent.
create or replace macro main.fold_name(name) as
translate(
    replace(replace(strip_accents(lower(name)), 'ß', 'ss'), 'æ', 'ae'), 'øđðłı-’', 'oddli '''
);
