"""Defaults, apart from `options` so that `--help` and the reading commands import little."""

from etl import sources
from etl.understat.scope import TOP_FIVE

LEAGUES = ",".join(TOP_FIVE)
SEASONS = "2014-2022"
SOURCE = "understat"
BASE_URL = sources.UNDERSTAT_URL
MIRROR_URL = sources.MIRROR_URL
RATE = 1.0
LOCK_WAIT_S = 30.0
CRON = "0 4 * * *"
