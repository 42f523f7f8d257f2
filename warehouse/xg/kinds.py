"""The situations, body parts and last actions that occur together in the warehouse."""

from typing import NamedTuple

from warehouse.connection import Connection


class Kind(NamedTuple):
    situation: str
    body_part: str
    last_action: str
    is_assisted: bool


Wanted = tuple[str | None, str | None, str | None, bool | None]


class Kinds:
    def __init__(self, db: Connection) -> None:
        found = db.execute("""
            select situation, body_part, last_action, assister is not null, count(*)
            from shots where not is_own_goal group by all order by count(*) desc, 1, 2, 3, 4
        """).fetchall()
        self.counts = {Kind(*row[:4]): int(row[4]) for row in found}
        """Commonest first."""

    def commonest(self, wanted: Wanted) -> Kind | None:
        """Of those that agree with each value that is not None."""
        fits = (
            k for k in self.counts if all(w in (None, v) for w, v in zip(wanted, k, strict=True))
        )
        return next(fits, None)

    def completed(self, wanted: Wanted) -> Kind:
        """Each None becomes what is commonest beside the rest, or as much of it as occurs."""
        parts = ((*wanted[:kept], *[None] * (4 - kept)) for kept in range(4, -1, -1))
        usual = next(filter(None, map(self.commonest, parts)))  # type: ignore[arg-type]
        return Kind(*(u if w is None else w for w, u in zip(wanted, usual, strict=True)))  # type: ignore[arg-type]
