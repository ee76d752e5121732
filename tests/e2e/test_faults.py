"""Crashes and outages of the real `serve`'s own processes."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.support import fault_run
from tests.support.blackhole import Blackhole
from tests.support.fault_run import Faults, retrying
from tests.support.fleets import OCCUPIED, OPEN_WATER
from tests.support.players import Api, Player, firing, ok, placing, problem
from tests.support.service import eventually
from tests.support.sockets import open_stream, read_until
from tests.support.streams import stream
from tests.support.tools import node_modules, program
from tests.support.tournaments import Cup
from tests.support.websocket import Socket
from tools.serve.ports import free_port

pytestmark = pytest.mark.xdist_group("faults")


@pytest.fixture(scope="module")
def running(serve):
    return serve(**fault_run.SETTINGS, AWAY_SECONDS=10, durable=True)


@pytest.mark.timeout(600)
def test_six_games_lose_and_double_nothing_through_every_fault(running):
    def lasting(name):
        return fault_run.SHOT_SECONDS + 1 if name == "all killed" else 0

    totals = fault_run.run(*running, games=6, rounds=1, lasting=lasting)
    assert totals["faults"] == 11
    assert totals["games"] >= 6
    assert totals["extensions"] > 0


def test_twenty_games_on_one_socket_lose_and_double_nothing_through_a_kill_and_a_cut(running):
    service, api = running
    ada, bob = api.account(), api.account()
    heard = {firing(ada, bob, timer="relaxed"): [] for _ in range(20)}

    def send_shots(socket, turn):
        for game in heard:
            shot = {"square": OCCUPIED["classic"][turn], "number": 2 * turn + 1}
            socket.send(
                type="request", id=f"shot {game}", method="POST", path=f"/games/{game}/shots", body=shot
            )

    def play(socket, turns):
        """Follows from the last event heard, and begins by sending again what may have been lost."""
        for game, events in heard.items():
            assert socket.follow(game, f"/games/{game}/events", after=len(events))["status"] == 200
        for turn in turns:
            send_shots(socket, turn)
            assert {socket.next(f"shot {game}")["status"] for game in heard} <= {200, 201}
            for game in heard if turn < 16 else ():
                ok(bob.fire(game, OPEN_WATER[turn], 2 * turn + 2), 201)
        for game, events in heard.items():
            while not events or events[-1].get("shot", {}).get("number") != 2 * turns[-1] + 1:
                events += socket.events(game, 1)

    with Socket(service.url, ada.token) as socket:
        play(socket, range(5))
        send_shots(socket, 5)
        socket.next(f"shot {next(iter(heard))}")  # Some are stored by now, and most are not.
        with Faults(service).killed("web"):
            assert socket.last_words() == (None,)
    retrying(lambda: api.http.get("/readyz"))

    with (
        Blackhole(service.port) as proxy,
        Socket(f"http://127.0.0.1:{proxy.port}", ada.token, close_timeout=0) as cut,
    ):
        play(cut, range(5, 10))
        send_shots(cut, 10)
        cut.next(f"shot {next(iter(heard))}")
        proxy.vanish()
        with Socket(service.url, ada.token) as socket:
            play(socket, range(10, 17))
            for game, events in heard.items():
                events += socket.events(game, 1)

    for game, events in heard.items():
        assert events == api.events(game)
        assert (events[-1]["result"]["winner"], events[-1]["result"]["reason"]) == (0, "sunk")
        shots = [event["shot"] for event in events if event["type"] == "shot_fired"]
        assert [shot["number"] for shot in shots] == list(range(1, 34))
        assert [shot["square"] for shot in shots[::2]] == list(OCCUPIED["classic"])


def test_while_postgres_is_frozen_or_down_the_api_answers_503_and_streams_stay(running):
    service, api = running
    host = api.guest()
    game = host.create(options={"timer": "off"})

    def refused():
        with suppress(httpx.TimeoutException):
            return api.http.get("/readyz", timeout=1).status_code == 503
        return False

    with stream(host, f"/games/{game}/events", after=4) as events:
        for fault in (Faults(service).frozen("postgres"), Faults(service).killed("postgres")):
            with fault:
                eventually(refused, "the web process to notice")
                response = host.get("/me")
                assert (problem(response), response.headers["Retry-After"]) == ((503, "unavailable"), "1")
                ok(api.http.get("/healthz"))
            retrying(lambda: host.get("/me"))
        retrying(lambda: host.act(game, "ready"))
        assert next(events)["type"] == "player_ready"


def test_two_web_processes_share_events_and_presence_and_one_may_die(running):
    service, api = running
    port = free_port()
    command = [*service.program, "web", "--port", str(port)]
    with (
        subprocess.Popen(command, env=service.environment(), cwd=service.home) as second,
        Api(f"http://127.0.0.1:{port}") as other,
    ):
        try:
            retrying(lambda: other.http.get("/readyz"))
            host, guest = api.guest(), api.guest()
            game = placing(host, guest, timer="relaxed")
            path = f"/games/{game}/events"
            with (
                open_stream(port, path, host.token) as hosts_only,
                open_stream(port, path, guest.token) as guests_first,
                stream(guest, path, after=3) as guests_second,
            ):
                for opened in (hosts_only, guests_first):
                    read_until(opened, b"placing_started")
                ok(guest.act(game, "ready"))
                read_until(hosts_only, b"player_ready")
                with Faults(service).frozen("redis"):
                    spare = firing(host, guest)
                    with stream(guest, f"/games/{spare}/events", after=6, presence="false") as without_redis:
                        ok(Player(other.http, host.token).fire(spare, "A1"))
                        assert next(without_redis)["type"] == "shot_fired"
                second.kill()
                *_, away, ended = guests_second
        finally:
            second.kill()
    assert (away["type"], away["seat"]) == ("player_away", 0)
    assert (ended["result"]["winner"], ended["result"]["reason"]) == (1, "disconnected")
    assert ended["at"] >= away["away_until"]


def test_a_stock_eventsource_follows_a_game_across_a_restart_and_a_pause_outlasts_it(running):
    service, api = running
    cup = Cup(api.account(), [api.account(), api.account()])
    ok(cup.act(cup.organiser, "start"))
    [held] = eventually(cup.live, "its game")
    ok(cup.act(cup.organiser, "pause"))
    node_modules()
    host = api.guest()
    game = host.create(options={"timer": "off", "first_shot": "host"})
    command = [
        program("node"),
        Path(__file__).with_name("follow.mjs"),
        f"{service.url}/api/v1/games/{game}/events",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as follower:
        try:
            lines = [follower.stdout.readline().strip() for _ in range(4)]
            service.stop()
            service.start()
            retrying(lambda: host.act(game, "ready"))
            ok(host.fire(game, "A1"))
            assert host.look(game, wait=30)["turn"] == {"seat": 0, "number": 3, "shots": 1}
            last = ok(host.act(game, "leave"))["last_event"]
            lines += follower.stdout.read().split()
        finally:
            follower.kill()
    assert lines == [*map(str, range(1, last + 1)), "closed"]
    assert (cup.look()["paused"], api.events(held)[-1]["type"]) == (True, "paused")
    ok(cup.act(cup.organiser, "cancel"))


LOSES_ACKNOWLEDGEMENTS = """
import runpy, redis
from kombu.transport.redis import QoS

def ack(self, tag, real=QoS.ack, connections=[]):
    connections.append(self)
    if self is connections[0]:
        raise redis.TimeoutError
    real(self, tag)

QoS.ack = ack
runpy.run_module("manage", run_name="__main__")
"""


def test_a_worker_goes_on_after_redis_misses_its_acknowledgements(running):
    service, api = running
    host = api.guest()
    game = host.create(options={"timer": "off", "first_shot": "host", "after_hit": "alternate"})
    command = [sys.executable, "-c", LOSES_ACKNOWLEDGEMENTS, "worker", "computer"]
    with (
        Faults(service).frozen("computer"),
        subprocess.Popen(command, env=service.environment(), cwd=service.home) as worker,
    ):
        try:
            ok(host.act(game, "ready"))
            # Celery lets a worker hold a task for each core.
            for square in OPEN_WATER[: os.cpu_count() + 2]:
                ok(host.fire(game, square))
                eventually(lambda: host.look(game)["turn"]["seat"] == 0, "the computer's shot")
        finally:
            worker.kill()
