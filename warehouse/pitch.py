"""The pitch, in metres. A shot's x runs from the shooter's own goal line (0) to the one attacked
(1), and its y from the attacker's right (0) to left (1)."""

LENGTH_M, WIDTH_M = 105, 68
GOAL_WIDTH_M, GOAL_AREA_M = 7.32, 5.5
BOX_DEPTH_M, BOX_HALF_WIDTH_M = 16.5, 20.16

FOR_SQL = {name.lower(): size for name, size in dict(vars()).items() if name.endswith("_M")}
"""What $length_m and the like stand for in `sql/`."""
