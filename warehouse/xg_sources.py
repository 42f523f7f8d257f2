"""The three xG figures that a user can choose between, and their columns."""

from typing import NamedTuple

from warehouse.errors import WarehouseError


class XgSource(NamedTuple):
    name: str
    """As in `scoreline_comparison.xg_source`."""
    prefix: str
    """What the names of its columns start with, as in `blend_xg` and `blend_xpts`."""
    credit: str

    @property
    def scorelines(self) -> str:
        """A query for `expected_scorelines`, with this source's figures in the main columns."""
        if not self.prefix:
            return "from expected_scorelines"
        replaced = [f"e.{self.prefix}{name} as {name}" for name in _IN_EXPECTED_SCORELINES]
        replaced += [f"c.{name} as {name}" for name in _ONLY_IN_THE_COMPARISON]
        return f"""
            select e.* replace ({", ".join(replaced)}), c.xg_source
            from expected_scorelines as e join scoreline_comparison as c using (match_id)
            where c.xg_source = '{self.name}'
        """


_IN_EXPECTED_SCORELINES = (
    "home_xg", "away_xg", "home_win_prob", "draw_prob", "away_win_prob", "home_xpts", "away_xpts",
)  # fmt: skip
_ONLY_IN_THE_COMPARISON = (
    "home_xg_sum", "away_xg_sum", "home_npxg", "away_npxg", "likeliest_home_goals",
    "likeliest_away_goals",
)  # fmt: skip
XG_SOURCES = {
    "shotbase": XgSource("shotbase", "", "xG: Shotbase"),
    "blend": XgSource("blend", "blend_", "xG: a blend of Shotbase’s and Understat’s"),
    "understat": XgSource("understat", "understat_", "xG: Understat"),
}


def xg_source(name: str) -> XgSource:
    if name not in XG_SOURCES:
        raise WarehouseError(f"The xG is one of {', '.join(XG_SOURCES)}, not {name!r}.")
    return XG_SOURCES[name]
