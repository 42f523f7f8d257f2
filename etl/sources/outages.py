"""Telling a few bad lists or matches from an outage of Understat's whole site."""

from collections.abc import Callable
from pathlib import Path

from etl.archive.rejected import keep_rejected
from etl.errors import OutageError, RequestError
from etl.sources.site_client import SiteClient

_SUSPECT_AFTER_REQUESTS = 8


class OutageWatch:
    """Holds failures back until it is clear whether the items or the site are to blame."""

    def __init__(
        self,
        client: SiteClient,
        archive: Path,
        on_item_failure: Callable[[str, RequestError], None],
    ) -> None:
        self._client, self._archive, self._on_item_failure = client, archive, on_item_failure
        self._failures: list[tuple[str, RequestError]] = []

    def attempt(
        self, description: str, fetch: Callable[[], None], site_works: Callable[[], bool]
    ) -> None:
        """Fetch one item. After several failures in a row, ask `site_works`."""
        try:
            fetch()
        except RequestError as error:
            if error.body:
                keep_rejected(self._archive, description, error.body)
            self._failures.append((description, error))
            is_suspect = self._client.requests_since_healthy >= _SUSPECT_AFTER_REQUESTS
            if is_suspect or self._client.is_out_of_patience:
                self.diagnose(site_works)
        else:
            self.blame_the_items()

    def diagnose(self, site_works: Callable[[], bool]) -> None:
        """If there are failures, raise an OutageError unless `site_works`.

        That function asks again for something that was good before.
        """
        if not self._failures:
            return
        try:
            is_up = site_works()
        except RequestError:
            is_up = False
        if not is_up:
            raise self.outage(*self._failures[-1])
        self.blame_the_items()

    def blame_the_items(self) -> None:
        """Pass on the failures that were held back, now that the site is known to be up."""
        for description, error in self._failures:
            self._on_item_failure(description, error)
        self._failures.clear()
        self._client.mark_healthy()

    def outage(self, description: str, error: RequestError) -> OutageError:
        return OutageError(
            f"{self._client.base_url} {error.kind}. Asked for {description}, got {error}. "
            "What was fetched before that is kept."
        )
