"""R's own files, written by rds/write.R, beside what the library rdata reads from them."""

import gzip
import random
from pathlib import Path

import pandas as pd
import pytest
import rdata

from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.formats import rds, table, unpacking
from etl.importers.intake.file_reader import read_file
from tests.etl.importers.test_shot_tables import CLEAN

FOLDER = Path(__file__).with_name("rds")
FLAT = ["plain_2", "gzip_3", "bzip2_3", "factors_xz_3"]
PLAIN = (FOLDER / "plain_2.rds").read_bytes()


def as_lists(frame):
    return {str(name): [None if pd.isna(v) else v for v in frame[name]] for name in frame}


@pytest.mark.filterwarnings("ignore:Missing constructor")
@pytest.mark.parametrize("name", FLAT)
def test_it_reads_what_rdata_reads(name):
    path = FOLDER / f"{name}.rds"
    assert rds.read_frame(unpacking.read_whole(path)).to_pydict() == as_lists(rdata.read_rds(path))


def test_texts_that_look_like_the_format_itself(tmp_path):
    dice = random.Random(0)
    sizes = (0, 1, 2, 3, 4, 9, 265, 2304)
    texts = ["".join(dice.choices("\t\x04 é@", k=dice.choice(sizes))) for _ in range(500)] + [None]
    frame = pd.DataFrame({"a": pd.array(texts, "string[python]"), "n": range(len(texts))})
    rdata.write_rds(tmp_path / "t.rds", frame, compression=None)
    assert rds.read_frame((tmp_path / "t.rds").read_bytes()).to_pydict() == as_lists(frame)


@pytest.mark.parametrize("name", [*FLAT, "short_forms_3"])
def test_each_form_equals_the_csv(name, tmp_path):
    (tmp_path / "clean.csv").write_text(CLEAN, encoding="utf-8")
    found, clean = (read_file(p, None)[0] for p in (FOLDER / f"{name}.rds", tmp_path / "clean.csv"))
    assert found.tables == clean.tables


@pytest.mark.parametrize(("name", "words"), [("code", "with code"), ("vector", "not a data frame")])
def test_other_objects_are_not_read(name, words):
    with pytest.raises(UnrelatedError, match=words):
        read_file(FOLDER / f"{name}.rds", None)


def test_a_file_cut_anywhere_is_refused():
    for size in range(6, len(PLAIN)):
        with pytest.raises(RefusedError, match="cut off"):
            rds.read_frame(PLAIN[:size])


def test_a_changed_byte_never_gives_a_traceback(tmp_path):
    dice, refused = random.Random(0), 0
    short = gzip.decompress((FOLDER / "short_forms_3.rds").read_bytes())
    factors = unpacking.read_whole(FOLDER / "factors_xz_3.rds")
    for _ in range(600):
        spoilt = bytearray(dice.choice([PLAIN, short, factors]))
        spoilt[dice.randrange(6, len(spoilt))] = dice.choice([0, 1, 2, 9, 16, 19, 127, 238, 255])
        (tmp_path / "t.rds").write_bytes(spoilt)
        try:
            read_file(tmp_path / "t.rds", None)
        except (RefusedError, UnrelatedError):
            refused += 1
    assert refused > 200


def test_too_many_rows_are_refused_before_they_are_read(monkeypatch):
    monkeypatch.setattr(table, "MAX_ROWS", 2)
    with pytest.raises(RefusedError, match="limit of 2 rows"):
        read_file(FOLDER / "gzip_3.rds", None)
