"""Faults in which every process is alive but moves do not get through, and players who keep trying."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from threading import Event

import httpx
import psycopg

from tests.support.fleets import OCCUPIED
from tests.support.players import Api, Player, firing, ok, unfired
from tests.support.races import holding
from tests.support.service import eventually

GAMES = 5
THINK_SECONDS = 1


@contextmanager
def failing_writes(url=None):
    """As with a full disk, where a row can be changed in place but a shot cannot be added to the log."""
    with holding(
        """
        CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN RAISE disk_full USING MESSAGE = ''No space left on device''; END';
        CREATE TRIGGER no_room BEFORE INSERT ON games_event FOR EACH ROW
            WHEN (new.data->'shot'->>'automatic' = 'false') EXECUTE FUNCTION no_room()
        """,
        url=url,
    ) as session:
        session.commit()
        try:
            yield
        finally:
            session.execute("DROP FUNCTION no_room CASCADE")


@contextmanager
def no_connections(url):
    """The connections that keep the heartbeat and the sweep going survive. All others are taken."""
    server, _, name = url.rpartition("/")
    with ExitStack() as stack:

        def hog():
            return stack.enter_context(psycopg.connect(f"{server}/postgres", autocommit=True))

        keeper = hog()
        # Meanwhile the service is shut out, or it might win back every connection that it needs.
        keeper.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        try:
            keeper.execute(
                """
                SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                WHERE datname = %s AND backend_type = 'client backend'
                  AND query !~ 'games_heartbeat|games_webprocess'
                """,
                [name],
            )
            for _ in range(3):  # One that is being turned away holds a place for a moment.
                with suppress(psycopg.OperationalError):
                    while True:
                        hog()
        finally:
            keeper.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        yield


@contextmanager
def held_row(service, api):
    """One game's row is held, and its two players each keep two moves waiting for it."""
    players, done = [api.guest(), api.guest()], Event()
    game = firing(*players)

    def keep_firing(player):
        while not done.is_set():
            with suppress(httpx.TransportError):
                player.fire(game, "A1")
            done.wait(1)

    hold = holding("SELECT FROM games_game WHERE id = %s FOR UPDATE", game, url=service.database_url)
    with ThreadPoolExecutor(4) as threads, hold:
        for player in players * 2:
            threads.submit(keep_firing, player)
        try:
            yield
        finally:
            done.set()


def _keep_playing(url, token, game, done, fired):
    with Api(url) as api:
        player = Player(api.http, token)
        while not done.is_set():
            with suppress(httpx.TransportError):
                reply = player.get(f"/games/{game}", wait=1)
                if (
                    reply.is_success
                    and (turn := (seen := reply.json())["turn"])
                    and turn["seat"] == seen["you"]
                ):
                    time.sleep(THINK_SECONDS)
                    square = next(each for each in unfired(seen) if each not in OCCUPIED["classic"])
                    if (reply := player.fire(game, square, turn["number"])).is_success:
                        fired[game] = time.monotonic()
                if reply.is_success and not seen["result"]:
                    continue
            time.sleep(1)


def play_through(service, api, fault, seconds):
    """The time-outs of those who kept trying, the ending of a game left alone, and what /readyz said."""
    pairs = [(api.guest(), api.guest()) for _ in range(GAMES + 1)]
    *games, abandoned = (firing(*pair) for pair in pairs)
    done, fired, readiness = Event(), dict.fromkeys(games, 0), []

    def until_each_fires():
        now = time.monotonic()
        eventually(lambda: min(fired.values()) > now or timeouts(), "play in every game", seconds=120)

    def timeouts():
        logs = [api.get(f"/games/{game}/events") for game in games]
        return sum(log.text.count('"timed_out"') for log in logs)

    with ThreadPoolExecutor(2 * GAMES) as threads:
        playing = [
            threads.submit(_keep_playing, service.url, player.token, game, done, fired)
            for game, pair in zip(games, pairs, strict=False)
            for player in pair
        ]
        try:
            until_each_fires()
            with fault:
                ends = time.monotonic() + seconds
                while (asked := time.monotonic()) < ends:
                    status = None
                    with suppress(httpx.TransportError):
                        status = api.http.get("/readyz", timeout=10).status_code
                    readiness.append((status, time.monotonic() - asked))
                    time.sleep(0.5)
            until_each_fires()
            result = eventually(lambda: api.get(f"/games/{abandoned}").json().get("result"), "a forfeit", 120)
            eventually(lambda: api.http.get("/readyz").is_success, "readiness")
            counted = sum(event["type"] == "timed_out" for game in games for event in api.events(game))
        finally:
            done.set()
    for player in playing:
        player.result()
    for game, (host, _) in zip(games, pairs, strict=False):
        ok(host.act(game, "leave"))
    return counted, result["reason"], readiness
