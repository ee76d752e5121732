"""Where the web server listens, and asking it whether it is ready."""

import http.client
import json
from contextlib import closing
from dataclasses import dataclass

# An address that means "all of them" can be listened on, but not opened in a browser.
WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
PARTS = ("postgres", "redis", "sweep")


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @property
    def reachable_host(self) -> str:
        return WILDCARDS.get(self.host, self.host)

    @property
    def url(self) -> str:
        host = self.reachable_host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    def not_ready(self) -> list[str]:
        """The parts that `/readyz` does not yet vouch for."""
        try:
            with closing(http.client.HTTPConnection(self.reachable_host, self.port, timeout=5)) as connection:
                connection.request("GET", "/readyz")
                report = json.load(connection.getresponse())
        except (OSError, http.client.HTTPException, ValueError):
            return ["web"]
        return [part for part in PARTS if not report.get(part)]
