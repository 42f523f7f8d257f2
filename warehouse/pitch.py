"""The pitch, in metres. A shot's x runs from the shooter's own goal line (0) to the one attacked
(1), and its y from the attacker's right (0) to left (1)."""

LENGTH_M, WIDTH_M = 105, 68
GOAL_WIDTH_M = 7.32
BOX_DEPTH_M, BOX_HALF_WIDTH_M = 16.5, 20.16

FOR_SQL = {"length_m": LENGTH_M, "width_m": WIDTH_M, "goal_width_m": GOAL_WIDTH_M}
"""What $length_m and the like stand for in `sql/`."""
