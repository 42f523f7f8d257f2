"""A table as people really save it gives the same result as a clean one."""

import gzip
import io
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.intake.file_reader import read_file
from tests.helpers import shot

SHOTS = [
    shot(id=14000, match_id=4000, lastAction="None", player="Zoë O&#039;Hara"),
    shot(id=14001, match_id=4000, minute=20, X=0.815, xG=0.0375, player_assisted="Bo, Jr"),
    shot(id=14002, match_id=4000, minute=30, h_a="a", shotType="Head", lastAction="Cross"),
]
FRAME = pd.DataFrame(SHOTS)
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
TYPED = pd.read_csv(io.StringIO(CLEAN), parse_dates=["date"])  # which blanks the last action None
R_NAMES = {
    "h_team": "home_team",
    "a_team": "away_team",
    "h_goals": "home_goals",
    "a_goals": "away_goals",
}
SNAKE = {"X": "x", "Y": "y", "xG": "x_g", "shotType": "shot_type", "lastAction": "last_action"}


def dated(text):
    return FRAME.assign(date=text).to_csv(index=False)


def workbook(frame):
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        pd.DataFrame({"Notes": ["none"]}).to_excel(book, sheet_name="About")
        frame.to_excel(book, sheet_name="Shots", index=False, startrow=2)
        book.sheets["Shots"]["A1"] = "Shots, September"
    return content.getvalue()


FORMS = {
    "semicolons and decimal commas": TYPED.to_csv(index=False, sep=";", decimal=","),
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "headers in capitals, padded": FRAME.rename(columns=lambda c: f" {c.upper()} ").to_csv(
        index=False
    ),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "a title": "Shots, September\nsep=,\n\n" + CLEAN,
    "float ids": TYPED.astype({"id": float, "match_id": float, "season": float}).to_csv(
        index=False
    ),
    "grouped ids": FRAME.assign(id=["14,000", "14,001", "14,002"], match_id="4,000").to_csv(
        index=False
    ),
    "R's exponent": FRAME.assign(match_id="4e+03").to_csv(index=False),
    "NA": FRAME.to_csv(index=False, na_rep="NA"),
    "None blanked by pandas": TYPED.to_csv(index=False),
    "an index column": FRAME.to_csv(),
    "an index called id": FRAME.rename(columns={"id": "shot_id"}).to_csv(index_label="id"),
    "extra columns": FRAME.assign(note="x", distance=3).to_csv(index=False),
    "worldfootballR": FRAME.rename(columns=R_NAMES).to_csv(index=False),
    "worldfootballR cleaned": FRAME.rename(columns=R_NAMES | SNAKE | {"h_a": "home_away"}).to_csv(),
    "the side in two columns": FRAME.assign(h_a=["h", "h", "NA"], home_away=["", "", "a"]).to_csv(),
    "two files joined": CLEAN + CLEAN,
    "rows reversed": FRAME[::-1].to_csv(index=False),
    "day first": dated("19/09/2020 15:00"),
    "month first": dated("9/19/20 3:00 PM"),
    "month by name": dated("19 Sep 2020 15:00"),
    "ISO with a zone": dated("2020-09-19T15:00:00Z"),
    "spreadsheet days": dated("44093.625"),
    "gzip": gzip.compress(CLEAN.encode()),
    "parquet": TYPED.to_parquet(),
    "assist and year": FRAME.rename(
        columns={"player_assisted": "assist", "season": "year"}
    ).to_csv(),
    "the calendar's year": FRAME.drop(columns="season").assign(year=2021).to_csv(),
    "wide letters": CLEAN.replace("OpenPlay", "ＯｐｅｎＰｌａｙ"),
    "no season": FRAME.drop(columns="season").to_csv(),
    "a total": CLEAN + "Total,60,,,,0.2375" + "," * 14,
    "a short total": CLEAN + "TOTAL,60\n\n",
    "a total with no label": CLEAN + ",,,,,0.2375" + "," * 14,
    "xlsx with a title and a total": workbook(pd.concat([TYPED, pd.DataFrame({"id": ["Total"]})])),
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
    "wrapped JSON": json.dumps({"saved": "today", "data": {"rows": SHOTS}}),
    "JSON by column": json.dumps({name: [one[name] for one in SHOTS] for name in SHOTS[0]}),
    **{
        f"pandas {form}": FRAME.to_json(orient=form)
        for form in ("columns", "index", "split", "table")
    },
    "JSON list": json.dumps(SHOTS),
    "pandas JSON": TYPED.assign(date=1600527600000).to_json(orient="records"),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "download"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        (found,) = read_file(path, None)
        return found.tables.shots.to_pylist()

    return read


def test_a_clean_table(read):
    first, second, _ = read(CLEAN)
    assert (first["id"], first["lastAction"], first["player_assisted"]) == (14000, "None", None)
    assert (second["X"], second["xG"], second["player_assisted"]) == (0.815, 0.0375, "Bo, Jr")


@pytest.mark.parametrize("form", FORMS)
def test_saved_forms_equal_the_clean_one(read, form):
    assert read(FORMS[form]) == read(CLEAN)


MANY = pd.DataFrame([shot(id=n, minute=n) for n in range(30)])
KICKS = pd.DataFrame([shot(id=n, player_id=n, situation="DirectFreekick") for n in range(40)])
KICKS["Y"] = [0.48 + n / 200 for n in range(40)]
REFUSALS = {
    r"line 3, column 'X': 81\.5 .* rescaled": CLEAN.replace("0.815", "81.5"),
    r"line 5, column 'xG': 'high' is not a number": "Title\n\n" + CLEAN.replace("0.0375", "high"),
    r"line 4, column 'shotType'": CLEAN.replace("Head", "Knee"),
    r"no column for lastAction": FRAME.drop(columns="lastAction").to_csv(),
    r"lacks the ids.*shotbase run": FRAME[["X", "Y", "situation", "shotType", "result"]].to_csv(),
    r"leaves out the last action.*cache folder": "game_id,shot_id,location_x,location_y,xg,minute,result\n",
    r"flags, and not": FRAME.drop(columns="player_assisted").assign(assist=[0, 1, 0]).to_csv(),
    r"line 2 has 18 values for 20 columns$": CLEAN.replace(",,None", ""),
    r"JSON is broken": json.dumps(SHOTS).replace(",", ";", 1),
    r"zip file is cut off": workbook(TYPED)[:-50],
    r"sheet 'Shots', row 5, column 'X'": workbook(TYPED.assign(X=[0.9, 81.5, 0.9])),
    r"column 'Y': .* mirrored": KICKS.assign(Y=1 - KICKS["Y"]).to_csv(),
    r"line 2, column 'date': .* day-first or month-first": dated("03/10/2020 15:00"),
    r"mixes day-first and month-first": dated(["19/09/2020", "09/19/2020", "19/09/2020"]),
    r"'September' is not a date": dated("September"),
    r"outside season 2020": dated("2018-09-19"),
    r"line 2: the encoding is not UTF-8": CLEAN.encode("cp1252"),
    r"line 1: the encoding is not UTF-8": CLEAN.encode("utf-16"),
    r"line 4 has 16 values for 20 columns.* cut off": CLEAN[:-30],
    r"line 4, column 'lastAction': the file is cut off": CLEAN[:-3],
    r"compressed file is cut off": gzip.compress(CLEAN.encode())[:-20],
    r"Parquet file is cut off": TYPED.to_parquet()[:-20],
    r"JSON is cut off": json.dumps(SHOTS)[:-20],
    r"line 3, column 'id': shot 14000 is also on line 2": CLEAN.replace("14001", "14000"),
    r"'X' and 'x' differ": FRAME.assign(x=0.3).to_csv(),
    r"flipped, swapped or rescaled": MANY.assign(X=0.1).to_csv(),
    r"column 'lastAction': the column is empty": MANY.assign(lastAction="").to_csv(),
    r"unknown league 'Eredivisie'": FRAME.assign(league="Eredivisie").to_csv(),
    r"no rows": CLEAN.partition("\n")[0],
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals_name_the_place_and_the_cause(read, cause):
    with pytest.raises(RefusedError, match=cause):
        read(REFUSALS[cause])


@pytest.mark.parametrize(
    "content", ["team,points\nNorthby,3\n", "", '{"a": 1}', b"\x89PNG\r\n\0\0", "<html>"]
)
def test_other_things_are_unrelated(read, content):
    with pytest.raises(UnrelatedError):
        read(content)


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr("etl.importers.formats.table.MAX_ROWS", 2)
    with pytest.raises(RefusedError, match="limit of 2 rows"):
        read(CLEAN)
    monkeypatch.setattr("etl.importers.formats.unpacking.MAX_BYTES", 1_000_000)
    with pytest.raises(RefusedError, match="limit of 1 MB"):
        read(gzip.compress(CLEAN.encode() + b"\n" * 2_000_000))


def test_a_small_parquet_file_that_unpacks_to_gigabytes_is_refused(tmp_path):
    names = pa.DictionaryArray.from_arrays(pa.array([0] * 100_000, pa.int32()), ["x" * 36_000])
    table = pa.table(
        {name: names if name == "player" else pa.repeat(1, len(names)) for name in shot()}
    )
    pq.write_table(table, tmp_path / "shots", compression="zstd", store_schema=False)
    assert (tmp_path / "shots").stat().st_size < 100_000
    with pytest.raises(RefusedError, match="limit of 500 MB"):
        read_file(tmp_path / "shots", None)
