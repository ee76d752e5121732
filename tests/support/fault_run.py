"""Many games at once, played by retrying clients, while our own processes are killed and frozen.

There are two web processes, and each request goes to either.
"""

import random
import secrets
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import product
from threading import Event

import httpx
import psutil
import redis

from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import Api, Player, ok, unfired
from tests.support.service import ROLES, eventually
from tests.support.streams import stream
from tools.serve.ports import free_port

THINK_SECONDS = 1
SHOT_SECONDS = 12
SETTINGS = {"PLACE_SECONDS": 20, "SHOT_SECONDS": SHOT_SECONDS}


def retrying(request):
    def attempt():
        with suppress(httpx.TransportError):
            if (response := request()).status_code != 503:
                return ok(response)
        time.sleep(0.2)
        return None

    return eventually(attempt, "the service to answer", seconds=240)


class EitherPort(httpx.HTTPTransport):
    def __init__(self, ports):
        super().__init__(verify=False)
        self.ports = ports

    def handle_request(self, request):
        request.url = request.url.copy_with(port=random.choice(self.ports))
        return super().handle_request(request)


class SecondWeb:
    def __init__(self, service):
        self.service, self.port = service, free_port()

    def __enter__(self):
        service = self.service
        with (service.folder / "logs" / "second-web.log").open("ab") as log:
            command = [*service.program, "web", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=service.environment(), cwd=service.home, stderr=log)
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()

    def until_ready(self):
        retrying(lambda: httpx.get(f"http://127.0.0.1:{self.port}/readyz", verify=False))

    @contextmanager
    def killed(self):
        self.__exit__()
        yield
        self.__enter__().until_ready()


class Lane:
    """Plays one game after another: slowly while the faults last, then to the end as fast as it can."""

    def __init__(self, url, ports, stack, ruleset, players, hurry):
        self.ruleset, self.hurry = ruleset, hurry
        # A client for each thread: one pool, shared as its connections die, can close one that is in use.
        *clients, watching = (
            stack.enter_context(Api(url, transport=EitherPort(ports))) for _ in range(players + 1)
        )
        self.players = [client.guest() for client in clients]
        self.watcher = Player(watching.http, self.players[0].token)
        self.games, self.acknowledged, self.heard = [], [], {}

    def run(self):
        while not self.hurry.is_set():
            game = self._open_table()
            self.games.append(game)
            with ThreadPoolExecutor() as threads:
                playing = [threads.submit(self._play, player, game) for player in self.players]
                self.heard[game] = self._listen(game)
            for player in playing:
                player.result()

    def _open_table(self):
        host, *guests = self.players
        table = {
            "ruleset": self.ruleset,
            "opponent": "player" if guests else "computer",
            "options": {"timer": "normal"},
        }
        key = {"Idempotency-Key": secrets.token_hex()}
        game = retrying(lambda: host.post("/games", table, headers=key))["id"]
        for guest in guests:
            retrying(lambda guest=guest: guest.act(game, "join"))
        return game

    def _play(self, player, game):
        while (seen := retrying(lambda: player.get(f"/games/{game}", wait=30)))["result"] is None:
            if not seen["players"][seen["you"]]["ready"]:
                retrying(lambda: player.place(game, FLEETS[self.ruleset], ready=True))
            elif seen["turn"] and seen["turn"]["seat"] == seen["you"]:
                hurrying = self.hurry.wait(THINK_SECONDS)
                square = max(unfired(seen), key=lambda square: (square in OCCUPIED[self.ruleset]) == hurrying)
                fired = retrying(lambda s=square, n=seen["turn"]["number"]: player.fire(game, s, n))
                self.acknowledged.append((game, fired["shot"]))

    def _listen(self, game):
        heard = []

        def resume():
            with (
                suppress(httpx.HTTPError),
                stream(self.watcher, f"/games/{game}/events", after=len(heard)) as events,
            ):
                for event in events:
                    heard.append(event)
            return heard and heard[-1]["type"] == "game_ended"

        while not resume():
            time.sleep(0.2)
        return heard


class Faults:
    """Each is a context in which the fault lasts. `serve` is paused, so that it mends nothing early."""

    def __init__(self, service):
        self.service = service

    def _tree(self, role):
        process = psutil.Process(self.service.pid(role))
        return [process, *process.children(recursive=True)]

    @contextmanager
    def frozen(self, role):
        processes = self._tree(role) if role != "serve" else [psutil.Process(self.service.pid(role))]
        _signal(processes, signal.SIGSTOP)
        try:
            yield
        finally:
            _signal(processes, signal.SIGCONT)

    @contextmanager
    def killed(self, *roles):
        before = {role: self.service.pid(role) for role in roles}
        with self.frozen("serve"):
            _signal([process for role in roles for process in self._tree(role)], signal.SIGKILL)
            yield
        eventually(lambda: all(self.service.pid(role) != before[role] for role in roles), "the restarts")

    @contextmanager
    def flushed(self):
        with redis.Redis.from_url(self.service.redis_url) as client:
            client.flushall()
        yield

    @contextmanager
    def all_killed(self, second):
        with second.killed(), self.killed(*ROLES):
            yield

    def in_turn(self, second):
        for role in ("web", "clock", "computer", "analysis", "beat"):
            yield f"{role} killed", self.killed(role)
        yield "second web killed", second.killed()
        yield "redis flushed", self.flushed()
        yield "redis killed", self.killed("redis")
        yield "redis frozen", self.frozen("redis")
        yield "postgres killed", self.killed("postgres")
        yield "all killed", self.all_killed(second)


def _signal(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def run(service, api, *, games, rounds, lasting):
    """`lasting` gives a fault's seconds from its name. Returns the totals, or fails an assertion."""
    with ExitStack() as stack:
        return _run(service, api, stack, games, rounds, lasting)


def _run(service, api, stack, games, rounds, lasting):
    hurry, second = Event(), stack.enter_context(SecondWeb(service))
    second.until_ready()
    rulesets = [ruleset for _, ruleset in product(range(games // 2), FLEETS)]
    against_the_computer = max(games // 5, len(FLEETS))
    lanes = [
        Lane(
            service.url,
            (service.port, second.port),
            stack,
            ruleset,
            1 if n < against_the_computer else 2,
            hurry,
        )
        for n, ruleset in enumerate(rulesets)
    ]
    threads = ThreadPoolExecutor(games)
    running = [threads.submit(lane.run) for lane in lanes]

    def until_each_fires(watched):
        before = [len(lane.acknowledged) for lane in watched]

        def fired():
            for lane in running:
                assert not lane.done(), lane.result()
            return all(
                len(lane.acknowledged) >= count + 2 for lane, count in zip(watched, before, strict=True)
            )

        eventually(fired, "play to go on in every game", seconds=240)

    faults = 0
    try:
        until_each_fires(lanes)
        for _ in range(rounds):
            for name, fault in Faults(service).in_turn(second):
                with fault:
                    ends = time.monotonic() + lasting(name)
                    if name in ("redis killed", "redis frozen"):
                        until_each_fires(lanes[against_the_computer:])
                    time.sleep(max(ends - time.monotonic(), 0))
                eventually(
                    lambda: all(retrying(lambda: api.http.get("/readyz")).values()), f"recovery from {name}"
                )
                until_each_fires(lanes)
                faults += 1
    finally:
        hurry.set()
        threads.shutdown(wait=False)
    for lane in running:
        lane.result()
    return {"faults": faults, **_check(api, lanes)}


def _check(api, lanes):
    games = shots = extensions = 0
    for lane in lanes:
        stored = []
        for game in lane.games:
            log = api.events(game)
            assert lane.heard[game] == log, "a stream lost or repeated an event"
            story = [(event["at"], event["type"]) for event in log]
            assert "timed_out" not in dict(story).values(), story
            assert log[-1]["result"]["reason"] == "sunk", story
            fired = [event["shot"] for event in log if event["type"] == "shot_fired"]
            assert [shot["number"] for shot in fired] == list(range(1, len(fired) + 1))
            stored += [(game, shot) for shot in fired if shot["seat"] < len(lane.players)]
            extensions += sum(event["type"] == "deadline_extended" for event in log)
        assert sorted(lane.acknowledged, key=_place) == sorted(stored, key=_place)
        games, shots = games + len(lane.games), shots + len(stored)
    return {"games": games, "acknowledged_shots": shots, "extensions": extensions}


def _place(entry):
    return entry[0], entry[1]["number"]
