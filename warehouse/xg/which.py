"""Which xG to use for what, in two sentences, by the view `xg_comparison`."""

from typing import Any

_NAMES = {"shotbase": "Shotbase’s xG", "blend": "the blend", "understat": "Understat’s xG"}


def which_to_use(comparison: list[dict[str, Any]]) -> list[str]:
    """Return a sentence on describing a match, and one on foreseeing a season if any is over."""
    sentences = []
    if comparison:
        ranked = sorted(comparison, key=lambda row: row["match_rps"])
        sentences.append(_advice("To describe a match", "RPS", ranked, "match_rps", ".4f"))
    if comparison and all(row["r2_after_5"] is not None for row in comparison):
        ranked = sorted(comparison, key=lambda row: -row["r2_after_5"])
        purpose = "To foresee a club’s season from its first five matches"
        sentences.append(_advice(purpose, "R²", ranked, "r2_after_5", ".3f"))
    return sentences


def _advice(
    purpose: str, measure: str, ranked: list[dict[str, Any]], column: str, form: str
) -> str:
    best, *others = ranked
    rivals = " and ".join(f"{row[column]:{form}} for {_NAMES[row['xg_source']]}" for row in others)
    name = _NAMES[best["xg_source"]]
    return f"{purpose}, use {name}: its {measure} is {best[column]:{form}}, against {rivals}."
