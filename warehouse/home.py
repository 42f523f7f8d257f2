"""The folder that holds everything Shotbase stores."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from warehouse.errors import WarehouseError

FORMAT = 2


class Home:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = Path(path or default_path()).expanduser().absolute()
        self.database = self.path / "shotbase.duckdb"
        self.archive = self.path / "archive"
        self.journal = self.path / "journal.json"
        self.models = self.path / "models"
        self.forecasts = self.path / "forecasts"
        self.runs = self.path / "runs"
        self.report = self.path / "report" / "report.html"
        self.prefect = self.path / "prefect"
        self._marker = self.path / "home.json"
        self._facts = self._read_marker()

    def _read_marker(self) -> dict[str, object]:
        if not self._marker.exists():
            return {}
        try:
            facts = dict(json.loads(self._marker.read_bytes()))
            is_newer = facts["format"] > FORMAT
        except (ValueError, KeyError, TypeError):
            raise WarehouseError(
                f'{self._marker} is damaged. For real data it should read {{"format": {FORMAT}}}.'
            ) from None
        if is_newer:
            raise WarehouseError(
                f"{self.path} is in format {facts['format']}, and this Shotbase reads up to "
                f"format {FORMAT}. Upgrade Shotbase, or choose another --home."
            )
        return facts

    @property
    def exists(self) -> bool:
        return bool(self._facts)

    @property
    def is_simulated(self) -> bool:
        return "simulated_today" in self._facts

    def today(self, given: date | None = None) -> date:
        """The one place where the date is read. In a simulated home it stands still."""
        if self.is_simulated and not given:
            return date.fromisoformat(str(self._facts["simulated_today"]))
        return given or date.today()

    def create(self, simulated_today: date | None = None) -> None:
        """Start a home, or check that this one is for the same kind of data."""
        if self.exists and self.is_simulated != bool(simulated_today):
            held = "simulated" if self.is_simulated else "real"
            raise WarehouseError(
                f"{self.path} is for {held} data, and real and simulated data never mix. "
                "Choose another --home."
            )
        if self.exists:
            self.upgrade()
        else:
            if simulated_today and self.archive.exists():
                raise WarehouseError(f"{self.path} already has an archive. Choose another --home.")
            self._facts = {"format": FORMAT}
            if simulated_today:
                self._facts["simulated_today"] = simulated_today.isoformat()
            self._write_marker()

    def upgrade(self) -> None:
        """Format 2 only adds kinds of files. The mark keeps 0.1.0, which would miss them, out."""
        if self._facts["format"] != FORMAT:
            self._facts["format"] = FORMAT
            self._write_marker()

    def _write_marker(self) -> None:
        with staged(self._marker) as draft:
            draft.write_text(json.dumps(self._facts))


def default_path() -> Path:
    if path := os.environ.get("SHOTBASE_HOME"):
        return Path(path)
    from platformdirs import user_data_path  # the reading commands start faster without it

    return user_data_path("shotbase")


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path at which to make a file or folder, which then takes the target's place whole."""
    draft = target.with_name(f".{target.name}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove(draft)
    try:
        yield draft
        for path in [draft, *draft.rglob("*")]:
            sync(path)
        if target.is_dir():
            shutil.rmtree(target)
        draft.replace(target)
    finally:
        _remove(draft)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
