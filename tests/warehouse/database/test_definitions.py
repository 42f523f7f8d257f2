import pytest

from warehouse.database.definitions import relations


def read(folder, sql):
    (folder / "core").mkdir()
    (folder / "core/z.sql").write_text("create or replace table main.z (n integer);")
    (folder / "core/a.sql").write_text(sql)
    return relations(folder)


def test_case_comments_and_text_do_not_mislead(tmp_path):
    found = read(
        tmp_path,
        "-- See main.py\nCREATE OR REPLACE VIEW main.a AS SELECT 'from z; main.y' FROM Main.Z;",
    )
    assert list(found) == ["main.z", "main.a"]
    assert found["main.a"].inputs == {"main.z"}


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("create or replace view main.a as from z;", "write z with its schema"),
        ("create or replace view main.a as from main.y;", "which no file defines"),
        ("create or replace view main.b as select 1;", "must be one"),
        ("create view main.a as select 1;", "must be one"),
        ("create or replace view main.a as select 1; drop table main.z;", "must be one"),
    ],
)
def test_what_is_not_understood_is_refused(tmp_path, sql, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, sql)
