"""Callers take turns. These tests look at the order of requests, never at their speed."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Semaphore

import httpx
import pytest

from core.scheduling import lanes
from core.scheduling.bridge import Bridge
from tests.support.players import Api, Player, firing, ok, placing, problem
from tests.support.service import eventually
from tests.support.tournaments import Cup
from tests.support.websocket import Socket


class Turnstile:
    """Requests marked `X-Slow` keep their thread until they are let through. `started` has their marks."""

    def __init__(self, web, threads):
        self.lanes, self.started, self.passes, self.threads = (
            web.router._bridge.lanes,
            [],
            Semaphore(0),
            threads,
        )

    def waiting(self):
        every = (self.lanes.moves, self.lanes.ordinary, self.lanes.passwords, self.lanes.bulk)
        queues = [queue for lane in every for queue in (lane.new_tokens, lane.callers)]
        return sum(length for queue in queues for length in list(queue.lengths.values()))

    def send(self, mark, player, method="GET", path="/rulesets"):
        before = self.waiting()
        reply = self.threads.submit(player.request, method, path, headers={"X-Slow": mark})
        eventually(lambda: self.waiting() > before, "the request to queue")
        return reply

    def order(self):
        """Lets them through one at a time."""
        while waiting := self.waiting():
            self.passes.release()
            eventually(lambda waiting=waiting: self.waiting() < waiting, "a request to finish")
        return self.started


@pytest.fixture
def turnstile(web, at, monkeypatch):
    call = Bridge._call

    def slowly(bridge, scope, body, exchange):
        if mark := dict(scope["headers"]).get(b"x-slow"):
            turnstile.started.append(mark.decode())
            assert turnstile.passes.acquire(timeout=60)
        return call(bridge, scope, body, exchange)

    monkeypatch.setattr(Bridge, "_call", slowly)
    monkeypatch.setattr(lanes, "LONGEST_WAIT", 60)
    with ThreadPoolExecutor(50) as threads:
        turnstile = Turnstile(web, threads)
        yield turnstile
        turnstile.passes.release(1000)


@pytest.fixture
def at(web):
    """A caller with no token at another loopback address."""
    with ExitStack() as stack:
        yield lambda n: stack.enter_context(
            Api(web.url, transport=httpx.HTTPTransport(local_address=f"127.0.0.{n}"))
        )


def known(player):
    ok(player.get("/me"))
    return player


@pytest.mark.parametrize(
    "caller",
    ["one token", "many tokens", "many addresses", "no token", "invented tokens", "a revoked token of ada's"],
)
def test_one_caller_has_one_thread_however_it_asks(turnstile, api, at, ada, bob, eve, caller):
    revoked = known(ada.with_token())
    ok(revoked.delete("/tokens/current"))
    assert revoked.get("/me").status_code == 401
    flood = {
        "one token": lambda n: known(eve),
        "many tokens": lambda n: known(eve.with_token()),
        "many addresses": lambda n: known(Player(at(n + 2).http, eve.token)),
        "no token": lambda n: api,
        "invented tokens": lambda n: Player(api.http, "sb_" + secrets.token_hex()),
        "a revoked token of ada's": lambda n: revoked,
    }[caller]
    game = firing(ada, bob)
    for player in [flood(n) for n in range(8)]:
        turnstile.send("flood", player)
    ok(ada.fire(game, "A1"), 201)
    assert ada.look(game)["turn"]["seat"] == 1
    assert turnstile.started == ["flood"]


def test_a_flood_on_sockets_has_the_same_one_thread(web, turnstile, ada, bob, eve):
    game = firing(ada, bob)
    turnstile.send("flood", known(eve))
    with Socket(web.url, ada.token) as honest, ExitStack() as stack:
        flooders = [stack.enter_context(Socket(web.url, eve.token, hello=False)) for _ in range(8)]
        for flooder in flooders:
            flooder.send(type="hello", token=eve.token)
        eventually(lambda: turnstile.waiting() == 9, "each hello to wait for eve's turn")
        ok(honest.player().fire(game, "A1"), 201)
        turnstile.passes.release()
        assert [flooder.next()["type"] for flooder in flooders] == ["welcome"] * 8

        turnstile.threads.submit(eve.get, "/rulesets", {"X-Slow": "again"})
        eventually(lambda: turnstile.started == ["flood", "again"], "it to have eve's turn")
        for call, flooder in enumerate(flooders * 5):
            flooder.send(type="request", id=call, method="GET", path="/rulesets")
        eventually(lambda: turnstile.waiting() >= 41, "each request to wait for eve's turn")
        assert honest.player().look(game)["turn"]["seat"] == 1
        turnstile.passes.release()
        assert {flooder.next(call)["status"] for call, flooder in enumerate(flooders * 5)} == {200}


def test_a_tournaments_bots_take_none_of_the_threads_that_people_use(turnstile, api, ada, bob):
    bots = [api.account(kind="bot") for _ in range(8)]
    cup, game = Cup(ada, bots).start(), firing(ada, bob)
    for bot, listed in [(bot, ok(bot.get("/me/games"))["results"]) for bot in bots]:
        ok(bot.act(listed[0]["id"], "ready"))
    for bot in bots:
        turnstile.send("bot", bot, "POST", f"/games/{cup.live()[0]}/ready")
        turnstile.send("bot", bot, path="/me/games")
    ok(ada.fire(game, "A1"), 201)
    assert bob.look(game)["turn"]["seat"] == 1
    eventually(lambda: turnstile.started == ["bot", "bot"], "the bots to have their two threads")


def test_a_flood_with_a_new_token_delays_other_new_tokens_by_one_request(turnstile, api):
    flooder, newcomer = api.guest(), api.guest()
    for _ in range(6):
        turnstile.send("flood", flooder)
    turnstile.send("newcomer", newcomer)
    turnstile.passes.release()
    eventually(lambda: "newcomer" in turnstile.started, "the newcomer's turn")
    assert turnstile.started.count("flood") <= 2


def test_only_new_tokens_that_do_not_work_share_their_addresses_cpu(api, monkeypatch):
    newcomer, charged = api.guest(), []
    monkeypatch.setattr(lanes.CpuThrottle, "charge", lambda _, caller, seconds=0: charged.append(caller))
    ok(newcomer.get("/me"))
    assert problem(Player(api.http, "made-up").get("/me")) == (401, "not_authenticated")
    assert charged == [newcomer.account["id"], "a new token at 127.0.0.1"]


def test_many_guests_at_one_address_never_have_every_thread(turnstile, at, ada, bob):
    game, crowd = firing(ada, bob), at(2)
    guests = [(guest := crowd.guest(), guest.create()) for _ in range(8)]
    for guest, own_game in guests:
        turnstile.send("read", guest)
        turnstile.send("move", guest, "POST", f"/games/{own_game}/shuffle")
    ok(ada.fire(game, "A1"), 201)
    ada.look(game)
    assert sorted(turnstile.started) == ["move"] * 3 + ["read"] * 2


def test_newcomers_do_not_queue_behind_the_accounts_at_their_address(turnstile, api):
    for account in [known(api.guest()) for _ in range(4)]:
        turnstile.send("known", account)
    known(api.guest())
    assert turnstile.started == ["known"] * 2


def test_a_caller_waits_for_one_request_of_each_other_caller(turnstile, api, ada, bob, eve):
    for player in (known(ada), known(bob), known(eve)):
        for _ in range(5 if player is not eve else 1):
            turnstile.send(player.username, player)
    assert turnstile.order().index("eve") == 2


def test_a_move_in_a_timed_game_does_not_wait_for_anything_else(turnstile, at, ada, bob):
    timed, untimed = placing(ada, bob), ada.create(options={"timer": "off"})
    ok(ada.act(untimed, "shuffle"))
    for n in range(3):
        turnstile.send("read", at(n + 2))
    turnstile.send("own read", ada)
    turnstile.send("untimed", ada, "POST", f"/games/{untimed}/ready")
    ok(ada.act(timed, "ready"))
    assert turnstile.started == ["read"] * 3


def test_a_caller_with_too_many_waiting_is_refused_alone_and_for_new_games_first(
    turnstile, ada, bob, monkeypatch
):
    game = firing(ada, bob)
    monkeypatch.setattr(lanes, "MOST_FOR_NEW_GAMES", 3)
    monkeypatch.setattr(lanes, "MOST", 4)
    for _ in range(3):
        turnstile.send("flood", ada)
    refused = ada.post("/games")
    assert (problem(refused), refused.headers["Retry-After"]) == ((503, "unavailable"), "5")
    turnstile.send("flood", ada)
    refused = ada.get("/me")
    assert (problem(refused), refused.headers["Retry-After"]) == ((503, "unavailable"), "1")
    ok(ada.fire(game, "A1"), 201)
    ok(bob.post("/games"), 201)
    turnstile.order()
    ok(ada.post("/games"), 201)


def test_an_address_holds_only_so_many_requests_but_each_of_its_callers_gets_one(turnstile, api, monkeypatch):
    *flooders, newcomer = [known(api.guest()) for _ in range(4)]
    monkeypatch.setattr(lanes, "MOST", 4)
    for flooder in (flooders * 3)[:8]:
        turnstile.send("flood", flooder)
    assert problem(flooders[0].get("/me")) == (503, "unavailable")
    reply = turnstile.send("newcomer", newcomer)
    turnstile.order()
    ok(reply.result())


def test_while_moves_pile_up_no_game_starts(turnstile, ada, bob, eve, monkeypatch):
    game = placing(ada, bob)
    monkeypatch.setattr(lanes, "MOST_FOR_NEW_GAMES", 2)
    for player in (ada, bob):
        turnstile.send("move", player, "POST", f"/games/{game}/ready")
    assert problem(eve.post("/games")) == (503, "unavailable")
    ok(eve.get("/me"))


def test_a_request_waits_only_so_long_for_its_turn(turnstile, ada, monkeypatch):
    turnstile.send("slow", known(ada))
    monkeypatch.setattr(lanes, "LONGEST_WAIT", 0.05)
    assert problem(ada.get("/me")) == (503, "unavailable")
    turnstile.order()
    assert turnstile.lanes.ordinary.callers.lengths == turnstile.lanes.ordinary.addresses.lengths == {}


def test_a_caller_rests_once_past_its_share_of_the_cpu_unless_limits_are_off(monkeypatch, settings):
    rests = []

    async def rest(seconds):
        rests.append(seconds)

    monkeypatch.setattr(lanes.asyncio, "sleep", rest)
    monkeypatch.setattr(lanes.time, "monotonic", lambda: 100.0)
    pace = lanes.CpuThrottle()
    for caller, seconds in {"light": 0.05, "heavy": 0.2, "very heavy": 60}.items():
        pace.charge(caller, seconds)
        asyncio.run(pace.rest(caller))
    settings.RATE_LIMITS = False
    pace.charge("unlimited", 60)
    asyncio.run(pace.rest("unlimited"))
    assert rests == pytest.approx([0.5, 1], abs=0.01)


def test_only_a_move_that_takes_a_game_forward_is_free(ada, bob, monkeypatch):
    game, charged = placing(ada, bob), []
    monkeypatch.setattr(lanes.CpuThrottle, "charge", lambda pace, caller, seconds=0: charged.append(caller))
    costs = []
    for verb in ("shuffle", "ready", "ready", "shots", "leave", "leave"):
        ada.act(game, verb)
        costs.append(charged.count(ada.account["id"]))
        charged.clear()
    assert costs == [1, 0, 1, 1, 0, 1]
