"""A player's minutes, rates per 90, percentiles and finishing."""

from warehouse.connection import Connection, records
from warehouse.lookup import in_season
from warehouse.names import STATISTICS
from warehouse.web.shooting import Json


def profile(db: Connection, player_id: int, season: int | None) -> Json:
    """With no season, the rates cover every season, and the percentiles the last that has any."""
    spells = records(db, f"""
        from internal.player_league_seasons where player_id = {player_id} and {in_season(season)}
        order by season desc, minutes desc
    """)  # fmt: skip
    rates = {name: _rate_over(spells, f"{name}_per_90") for name in STATISTICS}
    finishing = records(db, f"from player_finishing where player_id = {player_id}")
    return {
        "minutes": sum(spell["minutes"] for spell in spells) or None,
        "appearances": sum(spell["appearances"] for spell in spells) or None,
        "timed_seasons": sorted({(spell["season"], spell["league"]) for spell in spells}),
        "per_90": {name: rate for name, rate in rates.items() if rate is not None},
        "percentiles": _latest_percentiles(db, player_id, spells),
        "finishing": finishing[0] if finishing else None,
    }


def _rate_over(spells: list[Json], column: str) -> float | None:
    if not spells or any(spell[column] is None for spell in spells):
        return None
    total = sum(spell[column] * spell["minutes"] for spell in spells)
    return float(total / sum(spell["minutes"] for spell in spells))


def _latest_percentiles(db: Connection, player_id: int, spells: list[Json]) -> list[Json]:
    # One league-season at a time, since ranking all of them takes several times as long.
    query = "from player_percentiles where league = ? and season = ? and player_id = ?"
    for spell in spells:
        if spell["usual_position"] not in (None, "gk"):
            found = records(db, query, spell["league"], spell["season"], player_id)
            if found:
                return sorted(found, key=lambda row: list(STATISTICS).index(row["statistic"]))
    return []
