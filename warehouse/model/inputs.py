"""The columns of `shot_features` that the tree models may read, in the ladder's groups."""

GROUPS = {
    "position": ("goal_line_m", "centre_line_m", "distance_m", "angle_rad"),
    "situation": ("situation", "body_part", "season"),
    "last_action": ("last_action", "is_assisted"),
    "foot": ("foot_share", "is_outside_foot"),
    "move": (
        "minutes_since_shot",
        "minutes_since_second_shot",
        "previous_result",
        "previous_distance_m",
        "second_previous_distance_m",
    ),
    "context": ("minute", "lead_before", "is_home"),
    "league": ("league",),
}
FLAGS = ("after_through_ball", "after_standard", "after_cross", "after_rebound", "is_assisted")
CATEGORIES = ("situation", "body_part", "last_action", "previous_result")


def of_groups(*groups: str) -> tuple[str, ...]:
    return tuple(column for group in groups for column in GROUPS[group])


# The move is left out because it did not lower the loss on 2021/22.
SHOTBASE = of_groups("position", "situation", "last_action", "foot", "context", "league")
BLEND = (*SHOTBASE, "understat_xg")
PRODUCTION = {"shotbase": SHOTBASE, "blend": BLEND}
