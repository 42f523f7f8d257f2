"""Which match each shot id belongs to."""

from collections import defaultdict
from itertools import pairwise

from etl.errors import BadPayloadError

IdRuns = tuple[tuple[int, int], ...]
"""The first and last id of each run of consecutive ids, in order."""
_IDS_A_BUCKET = 64


class ShotIds:
    """An index from shot ids to matches.

    The source numbers shots consecutively, so it stores runs of ids, filed by buckets of ids.
    """

    def __init__(self) -> None:
        self._buckets: dict[int, list[tuple[int, int, int]]] = defaultdict(list)

    def add(self, match_id: int, runs: IdRuns) -> None:
        for first, last in runs:
            for bucket in _buckets_between(first, last):
                self._buckets[bucket].append((first, last, match_id))

    def _other_owners(self, match_id: int, first: int, last: int) -> dict[int, int]:
        """Return each other match that has an id in this range, with one such id."""
        return {
            owner: max(first, run_first)
            for bucket in _buckets_between(first, last)
            for run_first, run_last, owner in self._buckets.get(bucket, ())
            if owner != match_id and run_first <= last and run_last >= first
        }

    def refuse_clash(self, match_id: int, runs: IdRuns) -> None:
        """Refuse these ids for this match if any of them is another match's."""
        for first, last in runs:
            if owners := self._other_owners(match_id, first, last):
                owner, shot_id = next(iter(owners.items()))
                raise BadPayloadError(f"shot {shot_id} already belongs to match {owner}")

    def has_gaps(self, match_id: int, runs: IdRuns) -> bool:
        """Whether an id is skipped, other than for a match that was numbered at the same time."""
        for (_, before_gap), (after_gap, _) in pairwise(runs):
            for shot_id in range(before_gap + 1, after_gap):
                if not self._other_owners(match_id, shot_id, shot_id):
                    return True
        return False


def _buckets_between(first: int, last: int) -> range:
    return range(first // _IDS_A_BUCKET, last // _IDS_A_BUCKET + 1)
