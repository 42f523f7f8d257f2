"""Which lists and matches a run needs to ask for."""

from dataclasses import dataclass
from datetime import date, timedelta

from etl.archive.list_choice import MAX_LOST_FIXTURES, chosen_list
from etl.archive.match_choice import choose
from etl.archive.status import Status
from etl.archive.store import Archive
from etl.archive.versions import ListVersion
from etl.errors import FailureKind, RequestError
from etl.sources.journal import MAX_RETRY_DAYS, Journal
from etl.understat.fixtures import Fixture
from etl.understat.scope import LeagueSeason, label

SETTLED_AFTER = timedelta(days=30)
"""This long after a season's last match, its list is not expected to change."""
SETTLED_LIST_EVERY = timedelta(days=7)


def is_due_again(last_match: date, last_read: date, today: date) -> bool:
    """Whether to read a season's list: in every run until it has settled, and then weekly."""
    was_read_settled = last_match + SETTLED_AFTER <= last_read
    was_read_lately = last_read <= today < last_read + SETTLED_LIST_EVERY
    return not (was_read_settled and was_read_lately)


def refuse_if_cut_short(held: ListVersion | None, new: ListVersion, body: bytes) -> None:
    """Refuse a list that has lost more than a round of the held one's fixtures or results."""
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
        if self.recheck or file not in self.archive.files or not fixtures:
            return True
        last_match = max(fixture.match_date for fixture in fixtures)
        return is_due_again(last_match, last_read, self.today)

    def wanted_matches(self, key: LeagueSeason) -> list[Fixture]:
        played = [fixture for fixture in chosen_list(self.archive, key) if fixture.is_played]
        return [fixture for fixture in played if self._wants_match(fixture)]

    def _wants_match(self, fixture: Fixture) -> bool:
        """Whether a match is missing, revised or faulty, and has tries left."""
        versions = self.archive.matches.get(fixture.match_id, [])
        match = choose(self.archive, versions, fixture)
        assert match
        fetched = [version.stamp for version in versions if version.stamp.fetched_at]
        # The days on which it was fetched while the list gave it the same score and xG as now.
        days_fetched = {s.fetched_on for s in fetched if s.listed_result == fixture.listed_result}
        is_complete = match.status is Status.COMPLETE
        if is_complete and not fetched:  # it came from an import or the mirror
            return self.fill_lineups and not match.required_version.tally.has_line_up
        if is_complete and days_fetched:  # it has not been revised since
            return False
        if self.today in days_fetched:  # it is faulty, and has had today's try
            return False
        if self.recheck and not days_fetched:  # even if it was given up
            return True
        earlier_days_tried = (days_fetched | self.journal.refusals(fixture)) - {self.today}
        return len(earlier_days_tried) <= MAX_RETRY_DAYS
