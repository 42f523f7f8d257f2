"""Fetching data over HTTP, into the archive."""

UNDERSTAT_URL = "https://understat.com"
PANNADATA_URL = "https://github.com/peteowen1/pannadata/releases/download/understat-latest"
WORLDFOOTBALLR_URL = (
    "https://github.com/JaseZiv/worldfootballR_data/releases/download/understat_shots"
)
OPENFOOTBALL_URL = "https://raw.githubusercontent.com/openfootball/football.json/master"
