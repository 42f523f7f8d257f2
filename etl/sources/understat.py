"""Understat's own site: fetching its lists and matches, and archiving those that are valid."""

import logging
from collections.abc import Sequence
from contextlib import closing
from functools import partial

from etl.archive import envelope
from etl.archive.file_names import digest, json_file_name
from etl.archive.list_choice import latest_fetched
from etl.archive.stamp import Stamp
from etl.archive.versions import MatchVersion, list_version, match_version
from etl.errors import BadPayloadError, FailureKind, OutageError, RequestError
from etl.progress import Tracker
from etl.sources.http import quote_reply
from etl.sources.outages import OutageWatch
from etl.sources.plan import FetchPlan, refuse_if_cut_short
from etl.sources.site_client import SiteClient
from etl.sources.summary import FetchSummary
from etl.understat import payloads
from etl.understat.fixtures import Fixture, FixtureList, read_list, refuse_other_match
from etl.understat.scope import LeagueSeason, has_surely_begun, label

log = logging.getLogger(__name__)

_MATCHES_AHEAD = 3
_LONG_FETCH_S = 3600


def fetch_understat(
    plan: FetchPlan,
    scope: list[LeagueSeason],
    client: SiteClient,
    ignore_robots: bool,
    track: Tracker,
    advice_if_slow: str = "",
) -> FetchSummary:
    """Archive the lists and matches in scope that the plan wants, and then close the client."""
    with closing(client):
        scraper = _Scraper(client, plan, scope)
        try:
            scraper.fetch_lists(ignore_robots, track)
            due = scraper.matches_due()
            if len(due) * client.interval_s > _LONG_FETCH_S:
                hours = len(due) * client.interval_s / 3600
                log.warning(
                    "%s", f"This will take about {hours:.1f} hours. {advice_if_slow}".strip()
                )
            scraper.fetch_matches(due, track)
        except OutageError as error:
            scraper.summary.outage = str(error)
        scraper.summary.requests = client.requests
    return scraper.summary


class _Scraper:
    def __init__(self, client: SiteClient, plan: FetchPlan, scope: list[LeagueSeason]) -> None:
        self.summary = FetchSummary()
        self._client, self._plan, self._archive = client, plan, plan.archive
        # By season, so that one league's trouble does not look like the whole site's.
        self._scope = sorted(scope, key=lambda key: key[1])
        self._watch = OutageWatch(client, self._archive.folder, self._record_item_failure)
        self._asked: set[int] = set()
        self._failed: dict[str, Fixture] = {}
        """The matches that gave nothing usable, by their description."""

    def _record_item_failure(self, description: str, error: RequestError) -> None:
        """Note a failure, once the site as a whole is known to be up."""
        self.summary.item_failures.append(f"{description}: got {error}")
        if description in self._failed and error.kind is FailureKind.WRONG_DATA:
            self._plan.journal.note_refusal(self._failed[description], self._plan.today)

    # Lists

    def fetch_lists(self, ignore_robots: bool, track: Tracker) -> None:
        due = [key for key in self._scope if self._plan.wants_list(key)]
        if not due and not self.matches_due():
            return
        if not ignore_robots:
            try:
                self._client.read_robots([_list_path(self._scope[0]), "/getMatchData/1"])
            except RequestError as error:
                raise self._watch.outage("robots.txt", error) from None
        with track("Reading league lists", len(due)) as step:
            for key in due:
                self._watch.attempt(label(*key), partial(self._fetch_list, key), self._lists_work)
                self._fetch_a_first_match(key)
                step()
        if not self.summary.lists:
            self._watch.diagnose(self._lists_work)

    def _fetch_a_first_match(self, key: LeagueSeason) -> None:
        """One match early on shows a changed format before every list has been asked for."""
        if self.summary.matches:
            return
        for fixture in self._wanted(key):
            self._attempt_match(fixture)
            if self.summary.matches:
                return

    def _lists_work(self) -> bool:
        """Ask again for a list that the site has given before."""
        for key, versions in self._archive.lists.items():
            if latest_fetched(versions):
                return bool(self._get_list(key)[1].fixtures)
        return False

    def _get_list(self, key: LeagueSeason) -> tuple[bytes, FixtureList]:
        body = self._client.get(_list_path(key))
        try:
            return body, read_list(payloads.parse(payloads.LEAGUE, body), *key)
        except BadPayloadError as error:
            raise _changed_format(error, body) from None

    def _fetch_list(self, key: LeagueSeason) -> None:
        body, listed = self._get_list(key)
        today, held = self._plan.today, latest_fetched(self._archive.lists[key])
        if not listed.fixtures:
            # A new season's list can still be empty on its opening day.
            if self._archive.lists[key] or has_surely_begun(key[1], today):
                raise RequestError(FailureKind.WRONG_DATA, "an empty list", body)
            log.info("%s is not published yet.", label(*key))
            return
        stamp = Stamp(*key, fetched_at=self._archive.next_moment(), fetched_on=today)
        new = list_version(json_file_name(stamp, body), stamp, listed)
        refuse_if_cut_short(held, new, body)
        if held is None or digest(body) not in held.file:
            self._archive.add(envelope.wrap(stamp, body), [new])
            held = new
        self._plan.journal.lists_read[label(*key)] = today, held.file
        self.summary.lists += 1
        self.summary.oddities |= {f"an odd value in {label(*key)}: {o}" for o in listed.oddities}
        self.summary.answered_at = stamp.fetched_at

    # Matches

    def _wanted(self, key: LeagueSeason) -> list[Fixture]:
        return [f for f in self._plan.wanted_matches(key) if f.match_id not in self._asked]

    def matches_due(self) -> list[Fixture]:
        return [fixture for key in self._scope for fixture in self._wanted(key)]

    def fetch_matches(self, due: list[Fixture], track: Tracker) -> None:
        with track("Fetching matches", len(due)) as step:
            for done, fixture in enumerate(due, 1):
                self._attempt_match(fixture, coming=due[done : done + _MATCHES_AHEAD])
                step()
        if self._asked and not self.summary.matches:
            self._watch.diagnose(self._matches_work)
        self._watch.blame_the_items()

    def _attempt_match(self, fixture: Fixture, coming: Sequence[Fixture] = ()) -> None:
        self._asked.add(fixture.match_id)
        fetch = partial(self._fetch_match, fixture, coming)
        self._watch.attempt(_description(fixture), fetch, self._matches_work)

    def _matches_work(self) -> bool:
        """Ask again for a match that is held, and that has not just failed."""
        failed_ids = {fixture.match_id for fixture in self._failed.values()}
        for match_id, versions in reversed(self._archive.matches.items()):
            if versions and versions[-1].implied and match_id not in failed_ids:
                self._get_match(versions[-1].implied)
                return True
        return False

    def _get_match(
        self, fixture: Fixture, coming: Sequence[Fixture] = ()
    ) -> tuple[bytes, MatchVersion, set[str]]:
        """Return a match's reply, its version and its oddities, if the reply is that match."""
        body = self._client.get(_match_path(fixture), next_paths=map(_match_path, coming))
        try:
            match = payloads.parse(payloads.MATCH, body)
        except BadPayloadError as error:
            raise _changed_format(error, body) from None
        stamp = Stamp(
            *fixture.key,
            match_id=fixture.match_id,
            fetched_at=self._archive.next_moment(),
            fetched_on=self._plan.today,
            listed_result=fixture.listed_result,
        )
        try:
            version = match_version((json_file_name(stamp, body),), stamp, fixture.match_id, match)
            if version.implied:
                refuse_other_match(fixture, version.implied)
                self._archive.shot_ids.refuse_clash(fixture.match_id, version.tally.id_runs)
            elif not fixture.is_placeholder:
                raise BadPayloadError("it has no shots")
        except BadPayloadError as error:
            raise RequestError(FailureKind.WRONG_DATA, f"a wrong reply: {error}", body) from None
        return body, version, payloads.oddities_in(match)

    def _fetch_match(self, fixture: Fixture, coming: Sequence[Fixture]) -> None:
        try:
            body, version, oddities = self._get_match(fixture, coming)
        except RequestError:
            self._failed[_description(fixture)] = fixture
            raise
        self._archive.add(envelope.wrap(version.stamp, body), [version])
        self.summary.matches += 1
        self.summary.answered_at = version.stamp.fetched_at
        self.summary.oddities |= oddities


def _description(fixture: Fixture) -> str:
    return f"match {fixture.match_id} ({fixture.home_team} v {fixture.away_team})"


def _list_path(key: LeagueSeason) -> str:
    return "/getLeagueData/{}/{}".format(*key)


def _match_path(fixture: Fixture) -> str:
    return f"/getMatchData/{fixture.match_id}"


def _changed_format(error: BadPayloadError, body: bytes) -> RequestError:
    cause = f"unexpected data ({error}), {quote_reply(body)}"
    return RequestError(FailureKind.CHANGED, cause, body)
