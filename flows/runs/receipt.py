"""`published.json`: what the published DuckDB file was made from."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from etl.archive import listing
from etl.sources.journal import Journal
from warehouse.database.live_file import LiveFile
from warehouse.files import write_text
from warehouse.home import HomeFolder


@dataclass(frozen=True)
class Inputs:
    """A hash of each thing that our tables follow from."""

    code: str
    data: str
    """The archive, the matches that are given up, and the user's CSV files."""
    models: str
    evaluations: str
    frozen_forecasts: str
    has_been_modelled: bool
    """The home has a model or frozen forecasts, so every publish keeps xG and forecasts current."""

    @staticmethod
    def of(home: HomeFolder) -> "Inputs":
        given_up = sorted(Journal.load(home.journal).given_up())
        own_files = _hash_of_files([home.rulings, home.club_names])
        return Inputs(
            code=code_hash(),
            data=_hash_of_text(f"{listing.fingerprint(home.archive)} {given_up} {own_files}"),
            models=_hash_of_models(home),
            evaluations=_hash_of_files(home.models.glob("*/evaluations/*/tables.json")),
            frozen_forecasts=_hash_of_frozen_forecasts(home),
            has_been_modelled=home.has_been_modelled,
        )


@dataclass(frozen=True)
class Receipt:
    database: str
    """The file's checksum. If that has changed, the receipt says nothing about the file."""
    inputs: Inputs
    modelled_on: date | None
    """The day for which the model flow has run on these inputs, if it has."""
    had_complaints: bool
    """Loading or modelling gave a warning or a problem."""


_RECEIPT = TypeAdapter(Receipt)


def read_receipt(home: HomeFolder, live: LiveFile) -> Receipt | None:
    """Return the receipt if the published file is still just as that run left it."""
    try:
        receipt = _RECEIPT.validate_json(home.receipt.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    return receipt if receipt.database == live.checksum() else None


def write_receipt(
    home: HomeFolder, checksum: str, inputs: Inputs, modelled_on: date | None, had_complaints: bool
) -> None:
    """Write the receipt of a run that began with these inputs.

    Only a run writes models and forecasts, so they are hashed again. The others stay as they were
    when the run read them, so that an edit made meanwhile is seen next time.
    """
    inputs = replace(
        inputs,
        models=_hash_of_models(home),
        frozen_forecasts=_hash_of_frozen_forecasts(home),
        has_been_modelled=home.has_been_modelled,
    )
    save_receipt(home, Receipt(checksum, inputs, modelled_on, had_complaints))


def save_receipt(home: HomeFolder, receipt: Receipt) -> None:
    with suppress(OSError):  # the publish is done, and without a receipt the next is only slower
        write_text(home.receipt, _RECEIPT.dump_json(receipt, indent=1).decode())


@cache
def code_hash() -> str:
    root = Path(__file__).parents[2]
    return _hash_of_files(
        path
        for package in ("etl", "flows", "sql", "warehouse")
        for path in (root / package).rglob("*")
        if path.suffix in (".py", ".sql", ".csv", ".toml")
    )


def _hash_of_models(home: HomeFolder) -> str:
    return _hash_of_files([*home.models.glob("*.json"), *home.models.glob("*/*.json")])


def _hash_of_frozen_forecasts(home: HomeFolder) -> str:
    return _hash_of_files(home.forecasts.rglob("*.parquet"))


def _hash_of_files(paths: Iterable[Path]) -> str:
    """Hash the name and content of each of these that is a file."""
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, paths)):
        content = path.read_bytes()
        digest.update(f"{path.name!r} {len(content)}\n".encode())
        digest.update(content)
    return digest.hexdigest()


def _hash_of_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
