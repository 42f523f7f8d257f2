"""Fetches Understat's lists and matches, and archives those that pass validation."""

import logging
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from etl.archive import envelope
from etl.archive.envelope import Stamp
from etl.archive.lists import latest_fetched
from etl.archive.versions import MatchVersion, list_version, match_version
from etl.errors import BadPayloadError, FailureKind, OutageError, RequestError
from etl.progress import Tracker
from etl.sources.http import saying
from etl.sources.plan import FetchPlan, refuse_if_cut_short
from etl.sources.site_client import SiteClient
from etl.sources.summary import FetchSummary
from etl.understat import payloads
from etl.understat.fixtures import Fixture, FixtureList, read_list, refuse_other_match
from etl.understat.scope import LeagueSeason, label

log = logging.getLogger(__name__)

MATCHES_AHEAD = 3
SUSPECT_AFTER_REQUESTS = 8


class SiteScraper:
    def __init__(self, client: SiteClient, plan: FetchPlan, keys: list[LeagueSeason]) -> None:
        self.client, self.plan, self.archive = client, plan, plan.archive
        self.summary = FetchSummary()
        self.due: dict[str, list[Fixture]] = {}
        """The matches to fetch, by league, once the lists have been read."""
        # By season, so that one league's trouble does not look like the whole site's.
        self._keys = sorted(keys, key=lambda key: key[1])
        self._asked: set[int] = set()
        self._failed: set[int] = set()
        self._failures: list[tuple[str, RequestError]] = []
        self._refused: list[Fixture] = []

    def read_lists(self, ignore_robots: bool, track: Tracker) -> dict[str, object]:
        due = [key for key in self._keys if self.plan.wants_list(key)]
        if not due and not any(map(self._wanted, self._keys)):
            return {"lists": 0}
        if not ignore_robots:
            self._read_robots(self._keys[0])
        with track("Reading league lists", len(due)) as step:
            for key in due:
                self._attempt(label(*key), partial(self._fetch_list, key), self._known_list)
                self._try_a_match(key)
                step()
        if not self.summary.lists:
            self._diagnose(self._known_list)
        for key in self._keys:
            for fixture in self._wanted(key):
                self.due.setdefault(fixture.league, []).append(fixture)
        return {"lists": self.summary.lists, "matches_due": sum(map(len, self.due.values()))}

    def _try_a_match(self, key: LeagueSeason) -> None:
        """One match early on shows a changed format before every list has been asked for."""
        for fixture in [] if self.summary.matches else self._wanted(key):
            self._attempt_match(fixture)
            if self.summary.matches:
                return

    def _read_robots(self, key: LeagueSeason) -> None:
        try:
            self.client.read_robots([_list_path(key), "/getMatchData/1"])
        except RequestError as error:
            raise self._outage("robots.txt", error) from None

    def _wanted(self, key: LeagueSeason) -> list[Fixture]:
        return [f for f in self.plan.wanted_matches(key) if f.match_id not in self._asked]

    def fetch_matches(self, league: str, step: Callable[[], None]) -> dict[str, object]:
        due = self.due[league]
        for place, fixture in enumerate(due, 1):
            self._attempt_match(fixture, due[place : place + MATCHES_AHEAD])
            step()
        return {"asked": len(due), "failed": sum(f.match_id in self._failed for f in due)}

    def _attempt_match(self, fixture: Fixture, coming: Sequence[Fixture] = ()) -> None:
        self._asked.add(fixture.match_id)
        name = f"match {fixture.match_id} ({fixture.home_team} v {fixture.away_team})"
        self._attempt(name, partial(self._fetch_match, fixture, coming), self._known_match)

    def finish(self) -> None:
        """If every match failed, check whether the site is down before blaming the matches."""
        if self._asked and not self.summary.matches:
            self._diagnose(self._known_match)
        self._blame_the_items()

    def _attempt(
        self, name: str, fetch: Callable[[], None], known_good: Callable[[], bool]
    ) -> None:
        try:
            fetch()
        except RequestError as error:
            if error.body:
                self.archive.keep_rejected("".join(filter(str.isalnum, name))[:40], error.body)
            self._failures.append((name, error))
            is_suspect = self.client.requests_since_healthy >= SUSPECT_AFTER_REQUESTS
            if is_suspect or self.client.is_out_of_patience:
                self._diagnose(known_good)
        else:
            self._blame_the_items()

    def _diagnose(self, known_good: Callable[[], bool]) -> None:
        """Tell bad items from a bad site, by asking again for something that was good before."""
        if not self._failures:
            return
        try:
            is_up = known_good()
        except RequestError:
            is_up = False
        if not is_up:
            raise self._outage(*self._failures[-1])
        self._blame_the_items()

    def _blame_the_items(self) -> None:
        self.summary.problems += [f"{name}: got {error}" for name, error in self._failures]
        for fixture in self._refused:
            self.plan.journal.note_refusal(fixture, self.plan.today)
        self._failures.clear()
        self._refused.clear()
        self.client.mark_healthy()

    def _outage(self, name: str, error: RequestError) -> OutageError:
        return OutageError(
            f"{self.client.base_url} {error.kind}. Asked for {name}, got {error}. "
            "What was fetched before that is kept."
        )

    def _known_list(self) -> bool:
        for key, versions in self.archive.lists.items():
            if latest_fetched(versions):
                return bool(self._get_list(key)[1].fixtures)
        return False

    def _known_match(self) -> bool:
        for match_id, versions in reversed(self.archive.matches.items()):
            if versions and versions[-1].implied and match_id not in self._failed:
                self._get_match(versions[-1].implied)
                return True
        return False

    def _get_list(self, key: LeagueSeason) -> tuple[bytes, FixtureList]:
        body = self.client.get(_list_path(key))
        try:
            return body, read_list(payloads.parse(payloads.LEAGUE, body), *key)
        except BadPayloadError as error:
            raise _unexpected(error, body) from None

    def _fetch_list(self, key: LeagueSeason) -> None:
        body, listed = self._get_list(key)
        today, held = self.plan.today, latest_fetched(self.archive.lists[key])
        if not listed.fixtures:
            # A new season's list can still be empty on its opening day.
            if self.archive.lists[key] or today >= date(key[1], 10, 1):
                raise RequestError(FailureKind.WRONG_DATA, "an empty list", body)
            log.info("%s is not published yet.", label(*key))
            return
        stamp = Stamp(*key, None, self.archive.next_moment(), today)
        new = list_version(envelope.file_name(stamp, body), stamp, listed)
        refuse_if_cut_short(held, new, body)
        if not held or envelope.digest(body) not in held.file:
            self.archive.add(envelope.seal(stamp, body), [new])
            held = new
        self.plan.journal.lists_read[label(*key)] = today, held.file
        self.summary.lists += 1
        self.summary.oddities |= {f"an odd value in {label(*key)}: {n}" for n in listed.oddities}
        self.summary.answered_at = stamp.fetched_at

    def _get_match(
        self, fixture: Fixture, coming: Sequence[Fixture] = ()
    ) -> tuple[bytes, MatchVersion, set[str]]:
        body = self.client.get(_match_path(fixture), then=map(_match_path, coming))
        try:
            match = payloads.parse(payloads.MATCH, body)
        except BadPayloadError as error:
            raise _unexpected(error, body) from None
        stamp = Stamp(
            fixture.league, fixture.season, fixture.match_id,
            self.archive.next_moment(), self.plan.today, fixture.listed_result,
        )  # fmt: skip
        try:
            version = match_version(envelope.file_name(stamp, body), stamp, fixture.match_id, match)
            if version.implied:
                refuse_other_match(fixture, version.implied)
                self.archive.shot_ids.refuse_clash(fixture.match_id, version.tally.id_runs)
            elif not fixture.is_placeholder:
                raise BadPayloadError("it has no shots")
        except BadPayloadError as error:
            raise RequestError(FailureKind.WRONG_DATA, f"a wrong reply: {error}", body) from None
        return body, version, payloads.novelties(match)

    def _fetch_match(self, fixture: Fixture, coming: Sequence[Fixture]) -> None:
        try:
            body, version, novelties = self._get_match(fixture, coming)
        except RequestError as error:
            self._failed.add(fixture.match_id)
            if error.kind is FailureKind.WRONG_DATA:
                self._refused.append(fixture)
            raise
        self.archive.add(envelope.seal(version.stamp, body), [version])
        self.summary.matches += 1
        self.summary.answered_at = version.stamp.fetched_at
        self.summary.oddities |= novelties


def _list_path(key: LeagueSeason) -> str:
    return "/getLeagueData/{}/{}".format(*key)


def _match_path(fixture: Fixture) -> str:
    return f"/getMatchData/{fixture.match_id}"


def _unexpected(error: BadPayloadError, body: bytes) -> RequestError:
    return RequestError(FailureKind.CHANGED, f"unexpected data ({error}), {saying(body)}", body)
