"""A small HTTP player, for the API in this process or a real server. Every reply is held to the schema."""

import re
import secrets
import time

import httpx
from django.core.wsgi import get_wsgi_application

from core.scheduling.lanes import TooBusy
from tests.support.contract import check_reply
from tests.support.fleets import FLEETS, OCCUPIED

PASSWORD = "a long passphrase"


def ok(response, status=None):
    assert response.status_code == status if status else response.is_success, response.text
    return response.json() if response.content else None


def timeless(response):
    """The body's bytes, without the time at which it was asked for."""
    assert response.is_success, response.text
    return re.sub(rb'"server_time":"[^"]+"', b"", response.content)


def problem(response):
    assert response.is_error, response.text
    return response.status_code, response.json()["code"]


def errors(response):
    assert response.status_code == 422, response.text
    return [(error["field"], error["code"]) for error in response.json()["errors"]]


def unfired(game):
    """The enemy's squares that the viewer has not fired at, in reading order."""
    rows = enumerate(game["players"][1 - game["you"]]["waters"], 1)
    return [
        f"{chr(ord('A') + column)}{row}"
        for row, marks in rows
        for column, mark in enumerate(marks)
        if mark in ".S"
    ]


class Player:
    def __init__(self, http, token=None, account=None):
        self.http = http
        self.token = token
        self.account = account
        self.username = account and account["username"]

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def request(self, method, path, json=None, headers=None, **kwargs):
        url = path if path.startswith("http") else "/api/v1" + path
        return self.http.request(
            method, url, json=json, headers={**self.headers, **(headers or {})}, **kwargs
        )

    def get(self, path, headers=None, **params):
        return self.request("GET", path, params=params or None, headers=headers)

    def post(self, path, json=None, **kwargs):
        return self.request("POST", path, json, **kwargs)

    def put(self, path, json=None, **kwargs):
        return self.request("PUT", path, json, **kwargs)

    def patch(self, path, json=None, **kwargs):
        return self.request("PATCH", path, json, **kwargs)

    def delete(self, path, json=None):
        return self.request("DELETE", path, json)

    def with_token(self, **asked):
        token = ok(self.post("/tokens", {"username": self.username, "password": PASSWORD, **asked}), 201)
        return Player(self.http, token["token"], self.account)

    def create(self, **table):
        return ok(self.post("/games", table), 201)["id"]

    def act(self, game, verb):
        return self.post(f"/games/{game}/{verb}")

    def look(self, game, **params):
        return ok(self.get(f"/games/{game}", **params))

    def events(self, game, **params):
        return ok(self.get(f"/games/{game}/events", **params))["events"]

    def news(self, **params):
        return ok(self.get("/me/events", **params))["events"]

    def place(self, game, ships, **more):
        return self.put(f"/games/{game}/fleet", {"ships": ships, **more})

    def fire(self, game, square, number=None):
        return self.post(f"/games/{game}/shots", {"square": square, "number": number})

    def salvo(self, game, squares, number=None):
        return self.post(f"/games/{game}/salvos", {"squares": squares, "number": number})

    def play_out(self, game):
        """Play to the end as a simple bot does, in reading order. Needs a real server."""
        while (seen := self.look(game, wait=30))["result"] is None:
            if seen["status"] == "placing":
                ok(self.act(game, "ready"))
            elif seen["turn"] and seen["turn"]["seat"] == seen["you"]:
                ok(self.fire(game, unfired(seen)[0], seen["turn"]["number"]), 201)
        return seen


class WaitsItsTurn(httpx.Auth):
    """Sends again what a full queue turned away, as the manual tells clients to. None of it was done.

    While other tests start their services, one service gets so little CPU that a crowd at one address
    waits longer than `LONGEST_WAIT`.
    """

    def auth_flow(self, request):
        for _ in range(5):
            response = yield request
            if response.status_code != 503 or TooBusy(None).detail.encode() not in response.read():
                return
            time.sleep(int(response.headers["Retry-After"]))


class Api(Player):
    """A caller with no token, who can make others."""

    def __init__(self, url, **options):
        hooks = {"response": [check_reply]}
        if url.startswith("http:"):
            options.setdefault("verify", False)  # Plain HTTP needs no certificates loaded.
        limits = httpx.Limits(max_connections=None, keepalive_expiry=60)
        super().__init__(httpx.Client(base_url=url, event_hooks=hooks, timeout=60, limits=limits, **options))
        del self.account

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.http.close()

    def account(self, username=None, **more):
        asked = {"username": username or f"p{secrets.token_hex(6)}", "password": PASSWORD, **more}
        return Player(self.http, **ok(self.post("/accounts", asked), 201))

    def guest(self):
        return Player(self.http, **ok(self.post("/guests"), 201))


def at_address(player, address):
    """The same caller of the API in this process, from another address."""
    transport = httpx.WSGITransport(get_wsgi_application(), remote_addr=address)
    elsewhere = Api("http://testserver", transport=transport)
    return Player(elsewhere.http, player.token, player.account) if player.token else elsewhere


def placing(host, guest, ruleset="classic", visibility="public", **options):
    options = {"first_shot": "host", **options}
    game = host.create(opponent="player", ruleset=ruleset, visibility=visibility, options=options)
    ok(guest.act(game, "join"))
    return game


def firing(host, guest, ruleset="classic", **options):
    """Both have the fleet from `FLEETS`, and the host is to fire."""
    game = placing(host, guest, ruleset, **options)
    for player in (host, guest):
        ok(player.place(game, FLEETS["classic" if ruleset == "salvo" else ruleset], ready=True))
    return game


def sink_all(game, winner, loser, spare=0):
    """In a game of `FLEETS`, the winner hits all but the last `spare` squares, and is then to fire."""
    seen = winner.look(game)
    targets, losers_choice = list(OCCUPIED[seen["ruleset"]]), unfired(loser.look(game))
    misses = (square for square in losers_choice[::-1] if square not in OCCUPIED[seen["ruleset"]])
    seat = seen["you"]
    while seen["turn"] and (len(targets) > spare or seen["turn"]["seat"] != seat):
        player, square = (winner, targets.pop(0)) if seen["turn"]["seat"] == seat else (loser, next(misses))
        seen = ok(player.fire(game, square), 201)["game"]
    return seen
