import os

from etl.archive import rejected
from etl.archive.store import Archive


def test_rejected_replies_stay_within_their_cap(tmp_path, monkeypatch):
    monkeypatch.setattr(rejected, "MAX_BYTES", 3500)
    for number in range(10):
        rejected.keep_rejected(tmp_path, f"reply{number}", os.urandom(1000))
    kept = sorted(path.name.partition("_")[2] for path in (tmp_path / "rejected").iterdir())
    assert kept == ["reply7.gz", "reply8.gz", "reply9.gz"]
    assert not Archive(tmp_path).files


def test_a_half_written_file_is_cleared_away(tmp_path):
    leftover = tmp_path / "matches" / "EPL_2020" / "1_import_0123456789abcdef.json.gz.part"
    leftover.parent.mkdir(parents=True)
    leftover.write_bytes(b"\x1f")
    assert not Archive(tmp_path).unusable
    assert not leftover.exists()
