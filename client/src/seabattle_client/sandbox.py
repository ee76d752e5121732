"""A sandbox for your tests: `with Sandbox() as sandbox: staged = sandbox.game("my_turn")`."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Self

from seabattle_client._client import Client
from seabattle_client._decoding import decode
from seabattle_client._filters import given
from seabattle_client._models import Game, Ship
from seabattle_client._rulesets import HouseRules, as_json


class SandboxFailed(Exception):
    """It could not be started."""


@dataclass(frozen=True)
class StagedGame:
    """`tokens`, `fleets` and `clients` are by seat. Seat 0 is yours."""

    id: str
    seed: int
    tokens: list[str]
    fleets: list[list[Ship] | None]
    clients: list[Client]

    def advance(self, seconds: float) -> Game:
        """Moves the game's time on, and gives the game once every timer that fell due has run."""
        path = f"/sandbox/games/{self.id}/advance"
        return decode(Game, self.clients[0].request("POST", path, body={"seconds": seconds}))

    def fault(self, name: str, *, times: int = 1, seconds: float | None = None) -> None:
        """For seat 0's token."""
        self.clients[0].request(
            "POST", "/sandbox/faults", body=given(fault=name, times=times, seconds=seconds)
        )

    def traffic(self) -> list[dict[str, Any]]:
        """What seat 0's token has asked for and been told, as plain JSON."""
        entries: list[dict[str, Any]] = self.clients[0].request("GET", "/sandbox/traffic")["entries"]
        return entries


class Sandbox:
    """Entering starts `seabattle serve --sandbox` on a free port, and leaving stops it.

    `command` stands in for `seabattle`. With a `url`, it uses that running sandbox instead.
    """

    def __init__(self, command: Sequence[str] | None = None, *, url: str | None = None) -> None:
        self._command = command or shlex.split(os.environ.get("SEABATTLE_COMMAND") or "seabattle")
        self._given_url = url or (None if command else os.environ.get("SEABATTLE_SANDBOX_URL"))
        self._to_close = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.url = (self._given_url or self._start(stack)).rstrip("/")
            self._visitor = stack.enter_context(Client(self.url))
            self._to_close = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._to_close.close()

    def game(
        self,
        scenario: str,
        *,
        seed: int | None = None,
        ruleset: str | None = None,
        rules: HouseRules | None = None,
        opponent: str | None = None,
        **options: str,
    ) -> StagedGame:
        """A new game in that scenario's state, between two new accounts."""
        body = given(scenario=scenario, seed=seed, ruleset=ruleset, rules=as_json(rules), opponent=opponent)
        made = self._visitor.request("POST", "/sandbox/games", body={**body, "options": options})
        fleets = [fleet and [decode(Ship, ship) for ship in fleet] for fleet in made["fleets"]]
        clients = [self._to_close.enter_context(Client(self.url, token)) for token in made["tokens"]]
        return StagedGame(made["game"], made["seed"], made["tokens"], fleets, clients)

    def _start(self, stack: ExitStack) -> str:
        command = [*self._command, "serve", "--sandbox", "--port", "0"]
        try:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            )
        except OSError as error:
            raise SandboxFailed(
                f"Cannot run {command[0]!r}: {error.strerror}. Install the service, or say how to run it in "
                "SEABATTLE_COMMAND, as in `uv run --project path/to/seabattle seabattle`."
            ) from None
        stack.enter_context(process)
        stack.callback(process.terminate)
        said = ""
        for line in process.stdout or ():
            if ready := re.search(r"ready at (\S+)", line):
                return ready[1]
            said += line
        raise SandboxFailed(f"The sandbox did not start:\n{said}")
