"""An honest game's shots while one caller loops a route: `python -m tests.bench.fair_share [PART ...]`.

Rate limits are on, and everybody has the same address. The loops ignore Retry-After.
The part `background` measures the workers instead.
"""

import asyncio
import multiprocessing
import secrets
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from statistics import median
from unittest.mock import patch

import uvloop

from tests.bench.rig import service
from tests.support.fleets import FLEETS, OPEN_WATER
from tests.support.house_rules import table
from tests.support.players import PASSWORD, firing, ok, placing, sink_all
from tests.support.tournaments import Cup
from tools.bench.connection import Connection
from tools.bench.socket import Socket

# isort: split
from core.scheduling.lanes import LONGEST_WAIT
from games.models import Game, Seat
from tests.bench import background, population

SHOTS = 60
PAUSE = 0.04
LONGEST_FLOOD = 120
COSTLIEST = table(20, 20, *[8, 7, 6, 5] * 5, touching=False)


def flood(url, requests, connections, started, stop, report):
    """In a process of its own. Connection `n` loops `requests[n]`, and hangs up on a stream that opens."""
    answers, until = Counter(), time.monotonic() + LONGEST_FLOOD

    async def loop(method, path, token, body=None, extra=""):
        connection = None
        while time.monotonic() < until:
            with suppress(OSError):
                if connection is None or connection.transport.is_closing():
                    connection = await Connection.open(url)
                if path.startswith("//"):
                    connection._prefix = ""
                secret = f"sb_{secrets.token_hex()}" if token == "invented" else token
                if extra == "watch":
                    await connection.stream(path, secret, lambda _: None)
                elif extra == "reconnect":
                    await connection.stream(
                        path, secret, lambda _, opened=connection: opened.transport.abort()
                    )
                else:
                    response = await connection.request(method, path.replace("//", "/"), secret, body, extra)
                    answers[response.status] += 1

    async def loop_on_a_socket(token, message, times):
        """It sends `times` copies at once, each with an id of its own, and again when they are answered."""
        while time.monotonic() < until:
            with suppress(OSError):
                socket = await Socket.open(url, token)
                while time.monotonic() < until and isinstance(message, bytes):
                    socket.transport.write(message * times)
                    await asyncio.sleep(1 if socket.transport.get_write_buffer_size() else 0.01)
                    if socket.transport.is_closing():
                        raise ConnectionResetError
                while time.monotonic() < until:
                    calls = (socket._call(message, is_last) for _ in range(times))
                    answers.update(last.get("status", "log") for last in await asyncio.gather(*calls))
            answers["cut"] += 1

    def is_last(answer):
        if answer["type"] == "event":
            return answer["event"]["type"] == "game_ended"
        return answer["status"] != 200 or answer["body"] is not None

    async def run():
        asked = [requests[n % len(requests)] for n in range(connections)]
        loops = [
            asyncio.create_task(loop_on_a_socket(*each[1:]) if each[0] == "socket" else loop(*each))
            for each in asked
        ]
        await asyncio.sleep(1)
        started.set()
        await asyncio.to_thread(stop.wait, LONGEST_FLOOD)
        for task in loops:
            task.cancel()

    uvloop.run(run())
    report.put(dict(answers))


@contextmanager
def flooding(running, requests, connections):
    context = multiprocessing.get_context("fork")
    started, stop, report, answers = context.Event(), context.Event(), context.Queue(), {}
    process = context.Process(target=flood, args=(running.url, requests, connections, started, stop, report))
    process.start()
    try:
        assert started.wait(60)
        yield answers
    finally:
        stop.set()
        answers.update(report.get(timeout=30))
        process.join()


class HonestGame:
    def __init__(self, running, api):
        self.url, self.players = running.url, (api.guest(), api.guest())
        self.id, self.shots = firing(*self.players), 0

    def fire(self, count, pause=PAUSE):
        """The milliseconds that each shot took, retries included."""
        return uvloop.run(self._fire(count, pause))

    async def _fire(self, count, pause):
        connection, times = await Connection.open(self.url), []
        for _ in range(count):
            await asyncio.sleep(pause)
            shot = {"square": OPEN_WATER[self.shots // 2], "number": self.shots + 1}
            token, sent = self.players[self.shots % 2].token, time.perf_counter()
            while True:
                reply = await connection.request("POST", f"/games/{self.id}/shots", token, shot)
                if not reply.retry_after:
                    break
                await asyncio.sleep(reply.retry_after)
            assert reply.status == 201, reply
            times.append((time.perf_counter() - sent) * 1000)
            self.shots += 1
        connection.transport.abort()
        return times

    def leave(self):
        timeouts = sum(event["type"] == "timed_out" for event in self.players[0].events(self.id))
        ok(self.players[0].act(self.id, "leave"))
        return timeouts


def routes(api, rival):
    """By name, a function that sets a new caller up and gives the requests for its connections."""
    ended = firing(api.guest(), rival)
    ok(rival.act(ended, "leave"))
    winner = api.guest()
    sink_all(played := firing(winner, rival), winner, rival)
    name = population.username(0)

    def read(path):
        return lambda: [("GET", path, api.guest().token)]

    def in_game(method, verb, body=None, extra=""):
        def requests():
            guest = api.guest()
            game = placing(guest, api.guest(), "ten_ship", timer="relaxed")
            return [(method, f"/games/{game}/{verb}", guest.token, body, extra)]

        return requests

    def create(body):
        return lambda: [("POST", "/games", api.guest().token, body)]

    return {
        "GET /games?limit=200": read("/games?limit=200"),
        "GET /games?opponent=": read(f"/games?limit=200&opponent={name}&ranked=true"),
        "GET /me/games?limit=200": lambda: [("GET", "/me/games?limit=200", population.token_of(0))],
        "GET /players/{name}/games": read(f"/players/{name}/games?limit=200"),
        "GET /players/{name}": read(f"/players/{name}"),
        "GET /players/{name}/ratings": read(f"/players/{name}/ratings?limit=200"),
        "GET /leaderboard": read("/leaderboard?limit=200&provisional=true"),
        "GET …/record": read(f"/games/{played}/record"),
        "GET …/events": read(f"/games/{played}/events"),
        "GET …/shots": read(f"/games/{played}/shots"),
        "GET /players/{name}/records": read(f"/players/{name}/records"),
        "GET /api/schema": lambda: [("GET", "//api/schema", None)],
        "GET /admin/login/": lambda: [("GET", "//admin/login/", None)],
        "GET /healthz": lambda: [("GET", "//healthz", None)],
        "GET /me, invented tokens": lambda: [("GET", "/me", "invented")],
        "POST …/shuffle": in_game("POST", "shuffle"),
        "POST …/ready": in_game("POST", "ready"),
        "PUT …/fleet": in_game("PUT", "fleet", {"ships": FLEETS["ten_ship"]}),
        "A stream, opened and closed": in_game("GET", "events", extra="reconnect"),
        "POST /games, Hard": create({"ruleset": "ten_ship", "options": {"computer": "hard"}}),
        "POST /tokens": lambda: [
            ("POST", "/tokens", None, {"username": rival.username, "password": PASSWORD})
        ],
    }


def peoples_routes(api):
    name, organiser = population.username(0), api.account()
    cup = Cup(organiser, [api.account(kind="bot") for _ in range(128)], format="round_robin")
    ok(cup.act(organiser, "start"))

    def loop(method, path, body=None):
        return lambda: [(method, path, api.account().token, body)]

    return {
        "GET /players?limit=200": loop("GET", "/players?limit=200&challengeable=true"),
        "GET /players/{name}/stats": loop("GET", f"/players/{name}/stats"),
        "GET /me/heatmap": lambda: [("GET", "/me/heatmap", population.token_of(0))],
        "GET /me/games?status=my_turn": lambda: [("GET", "/me/games?status=my_turn", population.token_of(0))],
        "PUT /me/blocks/{name}": loop("PUT", f"/me/blocks/{name}"),
        "POST /reports": loop("POST", "/reports", {"username": name, "reason": "other"}),
        "POST /games, a challenge": loop("POST", "/games", {"invite": name}),
        "POST /tournaments": loop("POST", "/tournaments", {"name": "A cup", "format": "swiss"}),
        "GET …/standings.csv": loop("GET", f"{cup.path}/standings.csv"),
        "GET …/matches": loop("GET", f"{cup.path}/matches?limit=200"),
    }


def house_rules(running, api):
    """Each connection has rules of its own, so that few are remembered."""

    def each(path, tables):
        def requests():
            token = api.guest().token
            return [("POST", path, token, each) for each in tables]

        return requests

    def shuffling():
        guest = api.guest()
        return [("POST", f"/games/{guest.create(rules=COSTLIEST)}/shuffle", guest.token)]

    sizes = [(columns, rows) for columns in range(11, 21) for rows in range(11, 21)]
    tight = [table(*size, *[min(10, size[0] * size[1] // 44)] * 20, touching=False) for size in sizes]
    roomy = [table(*size, *range(1, 7), *range(1, 7), shots="afloat", together=True) for size in sizes]
    against_hard = [{"rules": rules, "options": {"computer": "hard"}} for rules in roomy]
    usual = routes(api, api.account())
    known = {
        "POST /games, too crowded": each("/games", [{"rules": rules} for rules in tight]),
        "POST /games, Hard, 100 rules": each("/games", against_hard),
        "POST /layouts": each("/layouts", [{"rules": COSTLIEST}]),
        "POST …/shuffle, crowded": shuffling,
        **{name: usual[name] for name in ("GET /games?limit=200", "POST …/shuffle", "POST /games, Hard")},
    }
    each_route(running, api, known)
    computer(running, api, roomy)


def compare(running, api, name, requests, connections):
    """`requests` is given the honest game. Its shots are timed before the flood, in it and after it."""
    game = HonestGame(running, api)
    quiet = game.fire(20)
    with flooding(running, requests(game), connections) as answers:
        loaded = game.fire(SHOTS)
    time.sleep(3)  # What the caller left waiting is still served.
    quiet += game.fire(20)
    print(
        f"{name:32}{median(quiet):6.1f} ms quiet{median(loaded):7.1f} ms,"
        f"{median(loaded) / median(quiet):5.1f} times;"
        f" longest {max(loaded):5.0f} ms; time-outs {game.leave()}; {answers}",
        flush=True,
    )


def each_route(running, api, known=None):
    print("On 100 connections:")
    for name, requests in (known or routes(api, api.account())).items():
        compare(running, api, name, lambda _, requests=requests: requests(), 100)


def people(running, api):
    each_route(running, api, peoples_routes(api))


def sockets(running, api):
    """Each flood over HTTP, and then on sockets."""
    winner, loser = api.guest(), api.guest()
    sink_all(played := firing(winner, loser), winner, loser)

    def over_http(path, extra=""):
        return lambda _: [("GET", path, api.guest().token, None, extra)]

    def on_sockets(message, times):
        return lambda _: [("socket", api.guest().token, message, times)]

    def get(path):
        return {"type": "request", "method": "GET", "path": path}

    log, listing = f"/games/{played}/events", "/games?limit=200"
    for name, requests, connections in (
        ("A list, HTTP x 100", over_http(listing), 100),
        ("A list, 1 socket x 100", on_sockets(get(listing), 100), 1),
        ("A list, 100 sockets x 100", on_sockets(get(listing), 100), 100),
        ("/me, HTTP x 100", over_http("/me"), 100),
        ("/me, 1 socket x 1,000", on_sockets(get("/me"), 1000), 1),
        ("A whole log, HTTP x 100", over_http(log, "watch"), 100),
        ("A whole log, 1 socket x 100", on_sockets({"type": "follow", "path": log}, 100), 1),
        ("/healthz, HTTP x 100", lambda _: [("GET", "//healthz", None)], 100),
        ("Empty messages, 1 socket", on_sockets(b"\x81\x80\0\0\0\0", 10_000), 1),
        ("Empty messages, 100 sockets", on_sockets(b"\x81\x80\0\0\0\0", 10_000), 100),
        ("Ping frames, 100 sockets", on_sockets(b"\x89\x80\0\0\0\0", 10_000), 100),
    ):
        compare(running, api, name, requests, connections)
        time.sleep(LONGEST_WAIT - 3)  # Or what this flood left waiting would count against the next.


def crowds(running, api):
    print("On 1,500 connections:")
    known = routes(api, api.account())
    for name in ("POST …/shuffle", "POST …/ready", "GET /games?limit=200", "GET /healthz"):
        compare(running, api, name, lambda _, name=name: known[name](), 1500)

    def watch(game):
        return [("GET", f"/games/{game.id}/events", None, None, "watch")]

    def poll(game):
        return [("GET", f"/games/{game.id}?wait=30", None)]

    def resume(_):
        seats = Seat.objects.filter(game__status="firing", account__username__startswith=population.PREFIX)
        return [
            ("GET", f"/games/{game_id}/events", f"sb_token-of-{name}", None, "watch")
            for game_id, name in seats.values_list("game", "account__username")
        ]

    with patch.object(population, "MIX", {("firing", "casual"): 1}):
        population.populate(Game.objects.count() + 500)
    for name, requests, connections in (
        ("Spectators' streams", watch, 1500),
        ("Spectators' held requests", poll, 1500),
        ("1,000 players reconnecting", resume, 1000),
    ):
        game = HonestGame(running, api)
        quiet = game.fire(20)
        with flooding(running, requests(game), connections):
            arriving = game.fire(20, pause=1)
            settled = game.fire(40)
        print(
            f"{name:32}{median(quiet):6.1f} ms quiet; arriving: longest {max(arriving):.0f} ms;"
            f" then {median(settled):.1f} ms; time-outs {game.leave()}"
        )
        time.sleep(10)

    print("On 100 connections, as 100 guests:")
    guests = [("GET", "/games?limit=200", api.guest().token) for _ in range(100)]
    compare(running, api, "GET /games?limit=200", lambda _: guests, 100)


def computer(running, api, house_rules=()):
    """How long Easy takes to answer, while another guest keeps 99 games against Hard waiting for it."""
    greedy, honest = api.guest(), api.guest()
    options = {"computer": "hard", "after_hit": "alternate", "first_shot": "host"}
    one_shot = [rules | {"shots": 1, "touching": True} for rules in house_rules[:99]] or [{}] * 99
    games = [greedy.create(ruleset="ten_ship", rules=rules, options=options) for rules in one_shot]
    own = honest.create(options={"computer": "easy", "first_shot": "host"})
    for player, game in [*((greedy, game) for game in games), (honest, own)]:
        ok(player.act(game, "ready"))
    waits = []
    for square in OPEN_WATER[:6]:
        for game in games:
            greedy.fire(game, square)
        sent = time.perf_counter()
        ok(honest.fire(own, square))
        honest.look(own, wait=30)
        waits.append((time.perf_counter() - sent) * 1000)
    print(f"Easy beside 99 games of Hard: median {median(waits):.0f} ms, longest {max(waits):.0f}")


def main():
    parts = {"routes": each_route, "people": people, "crowds": crowds, "computer": computer}
    parts |= {"house_rules": house_rules, "sockets": sockets}
    for name in sys.argv[1:] or [*parts, "background"]:
        if name == "background":
            for load in background.LOADS:
                with service(RATE_LIMITS="on", WEBHOOK_NETWORKS="127.0.0.0/8") as (running, api):
                    background.compare(load, running, api)
            continue
        with service(RATE_LIMITS="on", SHOT_SECONDS=15) as (running, api):
            population.populate(5000)
            time.sleep(5)  # The analysis worker may still be starting.
            parts[name](running, api)


if __name__ == "__main__":
    main()
