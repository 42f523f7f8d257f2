"""Defaults, apart from `options` so that `--help` and the reading commands import little."""

from etl.understat.scope import TOP_FIVE

LEAGUES = ",".join(TOP_FIVE)
SEASONS = "2014-2022"
BASE_URL = "https://understat.com"
RATE = 1.0
LOCK_WAIT_S = 30.0
CRON = "0 4 * * *"
