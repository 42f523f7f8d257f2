"""What other providers call the inputs of our model, and the values of those inputs."""

import re
from collections.abc import Iterable

_OTHER_NAMES = {
    "x": "location_x, start_x, coordinates_x, pos_x, x_m, player_coordinates_x",
    "y": "location_y, start_y, coordinates_y, pos_y, y_m, player_coordinates_y",
    "situation": "shot_situation, set_piece_type, sub_type_name, shot_type_name, type_name",
    "body_part": "shot_body_part, shot_body_part_name, body_part_name, body_part_type, "
    "shot_body_type",
    "last_action": "previous_action",
    "assister": "player_assisted, assist_player, assisted_by, assist",
    "is_assisted": "assisted",
    "result": "outcome, shot_outcome, outcome_name, result_name, shot_outcome_name, goal_type",
    "side": "h_a, home_away",
    "minute": "min",
    "season": "year",
    "play_pattern": "play_pattern_name",
}
ANY_FOOT = "foot"
WORDS = {
    "situation": {
        "penalty": "pen, penalty kick, shot penalty",
        "direct_freekick": "free kick, shot freekick",
        "from_corner": "corner, corner kick",
        "set_piece": "throw in set piece, throw in, indirect free kick",
        "open_play": "regular play, regular, fast break, counter attack, individual play, "
        "assisted, kick off",
    },
    "body_part": {
        "head": "header, headed, head/other, head or other",
        "other_body_part": "other, other body parts",
        "left_foot": "left, foot left",
        "right_foot": "right, foot right",
        ANY_FOOT: "",
    },
    "last_action": {
        "rebound": "",
        "throughball": "through pass",
        "cross": "",
        "take_on": "dribble",
        "pass": "",
        "chipped": "chip",
        "aerial": "",
        "standard": "dead ball",
        "none": "",
    },
    "side": {"home": "h", "away": "a"},
}
"""Our word for each value, with other providers' words. The more particular values come first."""

FLAG_NAMES = {
    "situation": {
        "penalty": "penalty",
        "direct_freekick": "direct_freekick, free_kick",
        "from_corner": "from_corner, corner",
        "set_piece": "set_piece, throw_in_set_piece",
        "open_play": "open_play, regular_play, fast_break",
    },
    "body_part": {
        "head": "head, header, headed",
        "other_body_part": "other_body_part, other_body_parts",
        "left_foot": "left_foot",
        "right_foot": "right_foot",
    },
    "last_action": {"rebound": "rebound", "throughball": "through_ball", "cross": "cross"},
    "result": {"own_goal": "own_goal, goal_own"},
}
"""The columns of true and false that can give a value. Each may start with `is`."""

OWN_GOAL = {"owngoal", "own", "og"}
NO_ASSISTER = {"none", "no", "unassisted", "false", "0", "00"}


def fold(text: object) -> str:
    """Return a name or word without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(text).lower())


def _folded(listed: str) -> list[str]:
    return [fold(each) for each in listed.split(",") if each]


def column_names(name: str) -> list[str]:
    """Return the folded names that this input's column may have, our own first."""
    return [fold(name), *_folded(_OTHER_NAMES.get(name, ""))]


def flag_names(name: str, value: str) -> list[str]:
    """Return the folded names of the columns that flag this value of this input."""
    names = _folded(FLAG_NAMES[name][value])
    prefixes = ("is", "after", "") if name == "last_action" else ("is", "")
    return [prefix + each for each in names for prefix in prefixes]


def meanings(name: str, warehouse_values: Iterable[str] = ()) -> dict[str, str]:
    """Return our word for each folded word of an input."""
    others = {word: ours for ours, listed in WORDS[name].items() for word in _folded(listed)}
    return others | {fold(ours): ours for ours in (*WORDS[name], *warehouse_values)}


def has_a_place(names: Iterable[str]) -> bool:
    """Whether a table with these columns says where its shots were taken."""
    folded = set(map(fold, names))
    has_x_and_y = all(folded.intersection(column_names(axis)) for axis in ("x", "y"))
    return has_x_and_y or "location" in folded
