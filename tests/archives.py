"""An archive that is fetched or imported into, and read back, with no warehouse."""

from collections import Counter

import duckdb
import pandas as pd

from etl.archive.match_choice import choose_all
from etl.archive.merging import merge_results
from etl.archive.store import Archive
from etl.archive.warehouse_rows import WarehouseRows
from etl.importers.intake.importing import ImportOptions, import_files
from etl.importers.intake.withdrawal import withdraw_import
from etl.sources.journal import Journal
from flows.runs.fetching import fetch
from tests.helpers import options_for
from warehouse.home import HomeFolder


class ArchiveOnly:
    def __init__(self, folder):
        self.home = HomeFolder(folder)
        self.folder = self.home.archive
        self.own_names = {}

    def fetch(self, site, source="understat", **options):
        """Fetch from the site as a run does, and return the summary."""
        options = options_for(self.home, site, **options)
        return fetch(source, self.home, Archive(self.folder), options, options.today)

    def attempt(self, *paths, **options):
        """Import these paths, and return the summary."""
        return import_files(Archive(self.folder), paths, ImportOptions(**options), self.own_names)

    def take(self, *paths, **options):
        summary = self.attempt(*paths, **options)
        assert summary.import_id and not summary.refused, summary.refused
        return summary

    def refusal(self, *paths, **options):
        """Import these paths, of which some must be refused, and return the causes."""
        refused = self.attempt(*paths, **options).refused
        assert refused
        return "\n".join(refused.values())

    def withdraw(self, import_id):
        withdraw_import(Archive(self.folder), str(import_id))

    def merged(self):
        archive = Archive(self.folder)
        given_up = Journal.load(self.home.journal).given_up()
        return merge_results(archive, choose_all(archive, given_up), self.own_names)

    def _rows(self):
        return WarehouseRows(Archive(self.folder), self.merged(), [])

    def matches(self):
        return self._rows().matches().to_pandas()

    def shots_and_appearances(self):
        with_shots = [i for i, match in self.merged().matches.items() if match.version]
        shots, appearances = self._rows().shots_and_appearances(with_shots)
        return (
            shots.sort_by("shot_id").to_pandas(),
            appearances.to_pandas().sort_values(["match_id", "player_id"], ignore_index=True),
        )

    def shots(self):
        return self.shots_and_appearances()[0]

    def rows(self, query):
        """Run a query on the rows that `matches`, `shots` and `appearances` would be given."""
        shots, appearances = self.shots_and_appearances()
        with duckdb.connect() as db:
            db.register("matches", self._rows().matches())
            db.register("shots", shots).register("appearances", appearances)
            return db.execute(query).fetchall()

    def statuses(self):
        """Count the matches by league, season and status."""
        matches = self.merged().matches.values()
        return Counter((*match.fixture.key, str(match.status)) for match in matches)

    def data(self, with_line_ups=True):
        """Return all that a warehouse would load, but for where each match came from."""
        matches = self.matches().drop(
            columns=["archive_file", "origin", "has_line_up"], errors="ignore"
        )
        shots, appearances = self.shots_and_appearances()
        frames = [matches, shots, appearances if with_line_ups else pd.DataFrame()]
        return [sorted(frame.to_csv(index=False).splitlines()) for frame in frames]
