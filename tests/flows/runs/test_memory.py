"""The limit that a run puts on DuckDB's memory."""

from tests.helpers import cli, run_pipeline, value
from warehouse import resources
from warehouse.connection import scalar
from warehouse.database import schema

LIMIT = "select parse_formatted_bytes(current_setting('memory_limit'))"


def test_tables_are_derived_under_a_limit_that_counts_the_new_shots(home, site, monkeypatch):
    limits, refresh = [], schema.refresh

    def refresh_and_note_the_limit(db, changed):
        limits.append(scalar(db, LIMIT))
        refresh(db, changed)

    monkeypatch.setattr(schema, "refresh", refresh_and_note_the_limit)
    monkeypatch.setattr(resources, "_DUCKDB_BYTES_A_THREAD", 50_000_000)
    monkeypatch.setattr(resources, "_DUCKDB_BYTES_A_SHOT", 4_000_000)
    run_pipeline("ingest", home, site)
    assert min(limits) > 4_000_000 * value(home, "select count(*) from shots")


def test_running_out_of_memory_is_told_in_a_sentence(home, ingested, monkeypatch):
    def exhaust(db, changed):
        db.execute("set memory_limit = '40MB'; select list(range) from range(100_000_000)")

    monkeypatch.setattr(schema, "refresh", exhaust)
    assert "DuckDB ran out of memory" in cli("rebuild", home=home, status=1).stderr
    assert value(home, "select count(*) from shots") > 0
