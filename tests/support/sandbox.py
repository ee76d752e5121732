"""A real sandbox, and plain players for its games."""

from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import NamedTuple

import httpx
from jsonschema_rs import Draft202012Validator
from seabattle_client.sandbox import Sandbox

from tests.support.players import Api, Player, ok
from tools.serve.processes import module_command

COMMAND = module_command("manage")


class Staged(NamedTuple):
    id: str
    me: Player
    rival: Player
    fleets: list
    controls: Player

    def look(self):
        return self.me.look(self.id)

    def events(self):
        return self.me.events(self.id)

    def advance(self, seconds):
        return ok(self.controls.post(f"/sandbox/games/{self.id}/advance", {"seconds": seconds}))

    def fault(self, fault, **more):
        return ok(self.controls.post("/sandbox/faults", {"fault": fault, **more}))

    def traffic(self):
        return ok(self.controls.get("/sandbox/traffic"))["entries"]

    def squares(self, seat):
        return [square for ship in self.fleets[seat] for square in ship["squares"]]


class SandboxApi(Api):
    """The service's own routes are held to its schema, and `controls` to the one that the sandbox serves."""

    def __init__(self, url):
        super().__init__(url)
        self.url = url
        self.controls = Player(
            httpx.Client(base_url=url, timeout=60, event_hooks={"response": [self._check]})
        )

    def __exit__(self, *error):
        self.controls.http.close()
        super().__exit__()

    def stage(self, scenario, **more):
        made = ok(self.controls.post("/sandbox/games", {"scenario": scenario, **more}), 201)
        me, rival = (Player(self.http, token) for token in made["tokens"])
        return Staged(made["game"], me, rival, made["fleets"], Player(self.controls.http, me.token))

    def run_out(self, game):
        """Moves the game's time on to its deadline."""
        seen = self.look(game)
        left = datetime.fromisoformat(seen["deadline"]) - datetime.fromisoformat(seen["server_time"])
        ok(self.controls.post(f"/sandbox/games/{game}/advance", {"seconds": left.total_seconds()}))

    def _check(self, response):
        response.read()
        path = response.request.url.path
        path = "/api/v1/sandbox/games/{game_id}/advance" if path.endswith("/advance") else path
        _validator(self.url, path, response.request.method.lower(), response.status_code).validate(
            response.json()
        )


@contextmanager
def running_sandbox():
    with Sandbox(COMMAND) as running, SandboxApi(running.url) as api:
        yield api


@cache
def _schema(url):
    return httpx.get(f"{url}/api/schema", timeout=120).json()


@cache
def _validator(url, path, method, status):
    [content] = _schema(url)["paths"][path][method]["responses"][str(status)]["content"].values()
    return Draft202012Validator({**content["schema"], "components": _schema(url)["components"]})
