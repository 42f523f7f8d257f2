"""The home: the one folder that holds everything Shotbase stores."""

import json
import os
import re
from datetime import date
from pathlib import Path

from warehouse.errors import WarehouseError
from warehouse.files import is_mid_swap, swap_path, write_text
from warehouse.system import forbidden_character, shell_word

FORMAT = 3
HOW_TO_FILL = "Fill it with `shotbase run` or `shotbase import PATH`"

_SIGNS_OF_A_BACKUP = (
    "shotbase.duckdb",
    "archive/*/*_20[0-9][0-9]/*_*.json.gz",
    "archive/*/*_20[0-9][0-9]/shots_*.parquet",
    "archive/*/*_20[0-9][0-9]/matches_*.parquet",
    "forecasts/20[0-9][0-9]-*_[0-9]*.parquet",
    "models/20[0-9][0-9]-*/card.json",
)


def _refuse_impossible(path: Path) -> None:
    character = forbidden_character(path)
    if character is None:
        return
    message = f"{path} cannot be a home, because Windows allows no {character} in a name."
    if character == '"':
        message += " A shell can add one to a quoted path that ends in a backslash: leave that off."
    raise WarehouseError(message)


class HomeFolder:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = Path(path or default_path()).expanduser().absolute()
        _refuse_impossible(self.path)
        self.database = self.path / "shotbase.duckdb"
        self.receipt = self.path / "published.json"
        self.archive = self.path / "archive"
        self.journal = self.path / "journal.json"
        self.rulings = self.path / "rulings.csv"
        self.club_names = self.path / "club_names.csv"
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
                f"{self._marker} is damaged, or is not Shotbase's. In a home for real data it "
                f'should read {{"format": {FORMAT}}}.'
            ) from None
        if is_newer:
            raise WarehouseError(
                f"{self.path} is in format {facts['format']}, and this Shotbase reads up to "
                f"format {FORMAT}. Upgrade Shotbase, or choose another --home."
            )
        return facts

    @property
    def exists(self) -> bool:
        """It is a home, or a backup of one that lacks home.json."""
        return bool(self._facts) or any(any(self.path.glob(sign)) for sign in _SIGNS_OF_A_BACKUP)

    @property
    def published_file(self) -> Path | None:
        """The DuckDB file, wherever a swap has it just now. None if there is none."""
        for _ in range(2):  # a swap may begin between the two questions
            if is_mid_swap(self.database.resolve()):
                return swap_path(self.database.resolve())
            if self.database.exists():
                return self.database
        return None

    def existing(self) -> "HomeFolder":
        if not self.exists:
            advice = add_home_option(HOW_TO_FILL, self.path)
            raise WarehouseError(f"There is no home in {self.path} yet. {advice}.")
        return self

    @property
    def needs_upgrade(self) -> bool:
        """Whether it is a home in an older format, or a backup that does not say its format."""
        return self.exists and self._facts.get("format") != FORMAT

    @property
    def is_simulated(self) -> bool:
        return "simulated_today" in self._facts

    @property
    def has_been_modelled(self) -> bool:
        """The model flow has run here, so every publish keeps xG and forecasts up to date."""
        return any(self.models.glob("*")) or any(self.forecasts.rglob("*.parquet"))

    def today(self, given: date | None = None) -> date:
        """The day that a run acts on. In a simulated home it stands still."""
        if self.is_simulated and not given:
            return date.fromisoformat(str(self._facts["simulated_today"]))
        return given or date.today()

    def create(self, simulated_today: date | None = None) -> None:
        """Make it ready for writing, and check that it is for this kind of data."""
        if self.exists and self.is_simulated != bool(simulated_today):
            held = "simulated" if self.is_simulated else "real"
            raise WarehouseError(
                f"{self.path} is for {held} data, and real and simulated data never mix. "
                "Choose another --home."
            )
        self.prepare()
        if simulated_today and not self.is_simulated:
            self._write_marker(simulated_today=simulated_today.isoformat())

    def prepare(self) -> None:
        """Check that the folder may be written to. If it is new or empty, make it a home."""
        if "?" in str(self.database.resolve()):
            raise WarehouseError(
                f"DuckDB cannot write in {self.path}, because the path has a question mark. "
                "Choose another --home."
            )
        if self.exists:
            return
        if other_files := self._other_files():
            raise WarehouseError(
                f"{self.path} is not a Shotbase home, and already holds {other_files[0]}. Choose a "
                f"new or empty folder, such as --home {shell_word(self.path / 'shotbase')}"
            )
        self.mark_as_current()

    def mark_as_current(self) -> None:
        """Note that the home is in this version's format, which keeps older versions out."""
        self._write_marker(format=FORMAT)

    def _write_marker(self, **facts: object) -> None:
        self._facts |= facts
        write_text(self._marker, json.dumps(self._facts))

    def _other_files(self) -> list[str]:
        return sorted(
            path.name
            for path in self.path.glob("[!.]*")
            if path.name not in ("demo", "lost+found") or not path.is_dir()
        )


def add_home_option(message: str, home: str | os.PathLike[str] | None) -> str:
    """Add --home to each command that the message names, unless this is the default home."""
    if not home or "`shotbase " not in message:
        return message
    path = Path(home).expanduser().absolute()
    if path == default_path().expanduser().absolute():
        return message

    def with_option(command: re.Match[str]) -> str:
        if " --home " in command[1]:
            return command[0]
        return f"`{command[1]} --home {shell_word(path)}`"

    # The demo makes a home of its own.
    return re.sub(r"`(shotbase (?!demo)[^`]*)`", with_option, message)


def default_path() -> Path:
    if path := os.environ.get("SHOTBASE_HOME"):
        return Path(path)
    from platformdirs import user_data_path  # the reading commands start faster without it

    return user_data_path("shotbase")
