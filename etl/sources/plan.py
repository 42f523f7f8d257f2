"""Which lists and matches a run needs to ask Understat for."""

from dataclasses import dataclass
from datetime import date, timedelta

from etl.archive.choice import choose
from etl.archive.lists import chosen_list
from etl.archive.status import Status
from etl.archive.store import Archive
from etl.sources.journal import LATER_DAYS, Journal
from etl.understat.fixtures import Fixture
from etl.understat.scope import LeagueSeason, label

SETTLED_AFTER = timedelta(days=30)
SETTLED_LIST_EVERY = timedelta(days=7)
OVERDUE_AFTER = timedelta(days=7)
OVERDUE_FIXTURES = 15
"""More than a round, so that one postponed weekend is no alarm."""


def is_settled(fixtures: list[Fixture], today: date) -> bool:
    return bool(fixtures) and max(f.match_date for f in fixtures) + SETTLED_AFTER <= today


def overdue(fixtures: list[Fixture], today: date) -> list[Fixture]:
    """The fixtures that show the source has stopped adding results, if it has."""
    if is_settled(fixtures, today):
        return []
    newest = max((f.match_date for f in fixtures if f.is_played), default=date.min)
    late = [f for f in fixtures if newest < f.match_date < today - OVERDUE_AFTER]
    return late if len(late) >= OVERDUE_FIXTURES else []


@dataclass
class FetchPlan:
    archive: Archive
    journal: Journal
    today: date
    recheck: bool = False
    fill_lineups: bool = False

    def wants_list(self, key: LeagueSeason) -> bool:
        fixtures = chosen_list(self.archive, key)
        last_read, file = self.journal.lists_read.get(label(*key), (date.min, ""))
        if self.recheck or file not in self.archive.files:
            return True
        is_recent = last_read <= self.today < last_read + SETTLED_LIST_EVERY
        # A list last read before it settled may lack the final results.
        return not (is_recent and is_settled(fixtures, last_read))

    def wanted_matches(self, key: LeagueSeason) -> list[Fixture]:
        return [f for f in chosen_list(self.archive, key) if f.is_played and self._wants(f)]

    def _wants(self, fixture: Fixture) -> bool:
        choice = choose(self.archive, fixture.match_id, fixture)
        assert choice
        fetched = [
            version.stamp
            for version in self.archive.matches.get(fixture.match_id, ())
            if version.stamp.fetched_at
        ]
        if choice.version and choice.status is Status.COMPLETE:
            if not fetched:
                return self.fill_lineups and not choice.version.tally.has_line_up
            if any(stamp.listed_result == fixture.listed_result for stamp in fetched):
                return False
        answered = {s.fetched_on for s in fetched if s.listed_result == fixture.listed_result}
        if self.today in answered:
            return False
        if self.recheck and not answered:
            return True
        earlier_days = (answered | self.journal.refusals(fixture)) - {self.today}
        return len(earlier_days) <= LATER_DAYS
