"""One game of the exam, as the examiner sees it from seat 1."""

import time
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import httpx

from core.board import board_of
from tools.sandbox.exam.program import Program
from tools.serve.supervisor import pause

CANDIDATE, EXAMINER = 0, 1
SEED = 30
LISTENS_WITHIN = 1


class Sitting:
    def __init__(self, http: httpx.Client, scenario: str) -> None:
        self._http = http
        staged = self._ask("POST", "/sandbox/games", None, {"scenario": scenario, "seed": SEED})
        self.game_id: str = staged["game"]
        self._tokens: list[str] = staged["tokens"]
        self._targets: list[str] = []
        self.program: Program

    def start(self, command: Sequence[str]) -> None:
        url, token = str(self._http.base_url).rstrip("/"), self._tokens[CANDIDATE]
        variables = {"SEABATTLE_URL": url, "SEABATTLE_TOKEN": token, "SEABATTLE_GAME": self.game_id}
        self.program = Program(command, variables)

    def look(self, wait: float = 0) -> Any:
        return self._ask("GET", f"/games/{self.game_id}?wait={wait}", self._tokens[EXAMINER])

    def act(self, verb: str, body: Any = None) -> None:
        """The candidate may just have left."""
        self._ask("POST", f"/games/{self.game_id}/{verb}", self._tokens[EXAMINER], body, unless="game_over")

    def fire(self, *, to_win: bool) -> None:
        if not self._targets:
            seen = self._ask("GET", f"/sandbox/games/{self.game_id}", self._tokens[CANDIDATE])
            ships = {square for ship in seen["players"][CANDIDATE]["fleet"] for square in ship["squares"]}
            squares = board_of(**seen["rules"]["board"]).names
            self._targets = sorted(squares, key=lambda square: (square in ships) == to_win)
        self.act("shots", {"square": self._targets.pop()})

    def run_out_the_timer(self) -> None:
        game = self.look()
        if game["deadline"]:
            deadline, now = (datetime.fromisoformat(game[name]) for name in ("deadline", "server_time"))
            seconds = (deadline - now).total_seconds()
            self._ask("POST", f"/sandbox/games/{self.game_id}/advance", None, {"seconds": seconds})

    def cause(self, fault: str, **more: Any) -> None:
        self._ask("POST", "/sandbox/faults", self._tokens[CANDIDATE], {"fault": fault, **more})

    def until_it_listens(self) -> None:
        """A client that polls never does."""
        deadline = time.monotonic() + LISTENS_WITHIN
        while not self._traffic()["listening"] and time.monotonic() < deadline:
            pause()

    def traffic(self) -> list[Any]:
        entries: list[Any] = self._traffic()["entries"]
        return entries

    def _traffic(self) -> Any:
        return self._ask("GET", "/sandbox/traffic", self._tokens[CANDIDATE])

    def _ask(self, method: str, path: str, token: str | None, body: Any = None, unless: str = "") -> Any:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        response = self._http.request(method, f"/api/v1{path}", headers=headers, json=body)
        if not (unless and response.is_error and response.json()["code"] == unless):
            response.raise_for_status()
        return response.json()
