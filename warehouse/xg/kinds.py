"""The situations, body parts and last actions that occur together in the warehouse."""

from typing import Any, NamedTuple

from warehouse.connection import Connection


class Kind(NamedTuple):
    situation: str
    body_part: str
    last_action: str
    is_assisted: bool


PartlyKnownKind = tuple[Any, ...]
"""The fields of a `Kind` in order, with None for each that is not known."""


class Kinds:
    def __init__(self, db: Connection) -> None:
        found = db.execute("""
            select situation, body_part, last_action, assister is not null, count(*)
            from shots where not is_own_goal group by all order by count(*) desc, 1, 2, 3, 4
        """).fetchall()
        self.counts = {Kind(*row[:4]): int(row[4]) for row in found}
        """The number of attempts of each kind, the commonest first."""

    def commonest(self, known: PartlyKnownKind) -> Kind | None:
        """Return the commonest kind that has each of the known values, if any has."""
        for kind in self.counts:
            if all(wanted in (None, value) for wanted, value in zip(known, kind, strict=False)):
                return kind
        return None

    def completed(self, known: PartlyKnownKind) -> Kind:
        """Fill each unknown value with the commonest one beside the known values.

        If the known values never occur together, the last of them are set aside until some do.
        """
        for count in range(len(known), -1, -1):
            if usual := self.commonest(known[:count]):
                pairs = zip(Kind._fields, known, strict=True)
                given: dict[str, Any] = {name: value for name, value in pairs if value is not None}
                return usual._replace(**given)
        raise ValueError("the warehouse has no attempts")
