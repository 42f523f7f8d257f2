"""Which lists and matches a run needs to ask for."""

from dataclasses import dataclass
from datetime import date, timedelta

from etl.archive.choice import choose
from etl.archive.lists import MAX_LOST_FIXTURES, chosen_list
from etl.archive.status import Status
from etl.archive.store import Archive
from etl.archive.versions import ListVersion, ResultsVersion
from etl.errors import FailureKind, RequestError
from etl.sources.journal import LATER_DAYS, Journal
from etl.understat.fixtures import Fixture
from etl.understat.scope import LeagueSeason, label

AnyList = ListVersion | ResultsVersion
SETTLED_AFTER = timedelta(days=30)
SETTLED_LIST_EVERY = timedelta(days=7)


def is_due_again(last_date: date, last_read: date, today: date) -> bool:
    """Whether to read a season's list. One last read before it settled may lack final results."""
    is_recent = last_read <= today < last_read + SETTLED_LIST_EVERY
    return not (is_recent and last_date + SETTLED_AFTER <= last_read)


def refuse_if_cut_short(held: AnyList | None, new: AnyList, body: bytes) -> None:
    if held and max(held.results - new.results, held.fixtures - new.fixtures) > MAX_LOST_FIXTURES:
        cause = (
            f"a list of {new.fixtures} fixtures and {new.results} results, where we hold "
            f"{held.fixtures} and {held.results}"
        )
        raise RequestError(FailureKind.WRONG_DATA, cause, body)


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
        return not fixtures or is_due_again(
            max(f.match_date for f in fixtures), last_read, self.today
        )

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
