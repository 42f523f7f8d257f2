"""What `score` read and what it assumed, in sentences."""

from typing import Any

from warehouse.names import counted
from warehouse.xg.what_if import USUAL_MINUTE

_ASSUMPTIONS = {
    "situation": "the commonest situation",
    "body_part": "the commonest body part",
    "foot": "the right foot",
    "last_action": "the commonest last action",
    "is_assisted": "assisted or not, whichever is commoner",
    "foot_share": "the stronger foot",
    "side": "the home side",
    "minute": f"minute {USUAL_MINUTE}",
    "lead_before": "a level score",
    "league": "an average league",
    "season": "the model's last season",
    "penalty": "a penalty, which soccerdata leaves blank",
    "head": "a header, which soccerdata leaves blank",
    "on_the_line": "on the line, where the place is just off the pitch",
}
_MOST_NAMED = 40


def in_sentences(attrs: dict[str, Any], rows: int) -> list[str]:
    """Describe the `attrs` of a table that `score` has returned."""
    read = []
    for name, columns in sorted(attrs["columns"].items()):
        read.append(name if columns == [name] else f"{name} from {' and '.join(columns)}")
    sentences = [f"Read {', '.join(read)}, on the scale {attrs['scale']}."]
    if attrs["unused"]:
        sentences.append(f"Not used: {_listed(attrs['unused'])}.")
    by_count: dict[int, list[str]] = {}
    for name, words in _ASSUMPTIONS.items():
        if name in attrs["assumed"]:
            by_count.setdefault(attrs["assumed"][name], []).append(words)
    for count, assumptions in by_count.items():
        sentences.append(
            f"Assumed for {count:,} of {counted(rows, 'row')}: {'; '.join(assumptions)}."
        )
    if unknown := attrs["unknown_last_actions"]:
        sentences.append(
            f"The last action is not one that we know in {counted(sum(unknown.values()), 'row')}, "
            f"and is scored as unknown: {_listed(list(unknown))}."
        )
    if attrs["own_goals"]:
        sentences.append(f"No xG is given to {counted(attrs['own_goals'], 'own goal')}.")
    if attrs["from_own_half"]:
        shots = counted(attrs["from_own_half"], "shot")
        sentences.append(f"Scored as taken in the shooter's own half: {shots}.")
    return sentences


def _listed(names: list[str]) -> str:
    shown = ", ".join(f"{name:.40}" for name in names[:_MOST_NAMED])
    others = len(names) - _MOST_NAMED
    return f"{shown} and {others:,} more" if others > 0 else shown
