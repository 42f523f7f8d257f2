"""Which match each shot id belongs to."""

from collections import defaultdict
from itertools import pairwise

from etl.errors import BadPayloadError

Runs = tuple[tuple[int, int], ...]
_BUCKET = 64


class ShotIds:
    """An index from shot ids to matches.

    The source numbers shots consecutively, so runs of ids are all there is to remember.
    """

    def __init__(self) -> None:
        self._buckets: dict[int, list[tuple[int, int, int]]] = defaultdict(list)

    def add(self, match_id: int, runs: Runs) -> None:
        for first, last in runs:
            for bucket in range(first // _BUCKET, last // _BUCKET + 1):
                self._buckets[bucket].append((first, last, match_id))

    def _owners(self, first: int, last: int) -> dict[int, int]:
        """Each match with an id in this range, and one such id."""
        return {
            match_id: max(first, low)
            for bucket in range(first // _BUCKET, last // _BUCKET + 1)
            for low, high, match_id in self._buckets.get(bucket, ())
            if low <= last and high >= first
        }

    def refuse_clash(self, match_id: int, runs: Runs) -> None:
        for run in runs:
            for owner, shot_id in self._owners(*run).items():
                if owner != match_id:
                    raise BadPayloadError(f"shot {shot_id} already belongs to match {owner}")

    def has_holes(self, match_id: int, runs: Runs) -> bool:
        """Whether an id is skipped, other than for a match that was numbered at the same time."""
        return any(
            not self._owners(shot_id, shot_id).keys() - {match_id}
            for (_, before), (after, _) in pairwise(runs)
            for shot_id in range(before + 1, after)
        )
