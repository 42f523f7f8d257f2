"""Serves simulated leagues on loopback, at the source's addresses."""

import gzip
import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from etl.simulation.league import Json, SimulatedLeague


class SimulatedSite:
    def __init__(self, leagues: list[SimulatedLeague], seasons: range, today: date) -> None:
        self.leagues = {league.league: league for league in leagues}
        self.seasons, self.today = seasons, today
        self.fixtures = {
            fixture["id"]: (league, fixture)
            for league in leagues
            for season in seasons
            for fixture in league.fixtures(season)
        }

    def payload(self, path: str) -> Json | None:
        if found := re.fullmatch(r"/getLeagueData/(\w+)/(\d+)", path):
            if found[1] in self.leagues and int(found[2]) in self.seasons:
                return self.leagues[found[1]].listing(int(found[2]), self.today)
            return {"teams": [], "players": [], "dates": []}
        if entry := self.fixtures.get(path.removeprefix("/getMatchData/")):
            return entry[0].match(entry[1])
        return None

    def reply(self, path: str) -> tuple[int, bytes]:
        """Return the status and the gzipped body."""
        payload = self.payload(path)
        body = json.dumps(payload).encode() if payload else b"Not found"
        return 200 if payload else 404, gzip.compress(body, 1)

    @contextmanager
    def served(self) -> Iterator[str]:
        """Serve for the block, and yield the base URL."""
        site = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            wbufsize = 1 << 16  # one write per reply, or Nagle's algorithm delays each by 40 ms

            def do_GET(self) -> None:
                status, body = site.reply(self.path)
                self.send_response(status)
                self.send_header("Content-Encoding", "gzip")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, format: str, *args: Any) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()
