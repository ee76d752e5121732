"""One user's background work while a stranger at another address makes a great deal of it.

It is the part `background` of `fair_share`. Both addresses, and every receiver, are on loopback.
"""

import multiprocessing
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from statistics import median

import httpx
from django.db import connection

from games.models import Game, PackedLog
from tests.bench import population
from tests.support.players import Api, ok, placing
from tests.support.receiver import PROCESSING, Receiver
from tests.support.service import eventually
from tests.support.tournaments import Cup

TIMES = 9
LONGEST_LOAD = 240


def timed(look):
    started = time.perf_counter()
    eventually(look, "the work", seconds=120)
    return time.perf_counter() - started


class HonestUser:
    def __init__(self, api, receiver, ended_games):
        self.me, self.other = api.account(kind="bot"), api.account(kind="bot")
        self.receiver, self.ended_games = receiver, ended_games
        self.hook = ok(self.me.post("/webhooks", {"url": receiver.url, "events": ["challenged"]}))["id"]
        self.cup = Cup(self.me, [self.me, self.other], games_per_match=100)
        ok(self.cup.act(self.me, "start"))

    def webhook(self):
        calls = len(self.receiver.calls)
        ok(self.me.post(f"/webhooks/{self.hook}/test"))
        return timed(lambda: len(self.receiver.calls) > calls)

    def analysis(self):
        path = f"/games/{self.ended_games.pop()}/analysis"
        return timed(lambda: self.me.get(path).status_code == 200)

    def next_game(self):
        [game] = eventually(self.cup.live, "a game")
        ok(self.other.act(game, "ready"))
        ok(self.me.act(game, "leave"))
        return timed(lambda: self.cup.live() not in ([], [game]))

    def packing(self):
        ok(self.me.act(game := placing(self.me, self.other), "leave"))
        return timed(PackedLog.objects.filter(game=game).exists)

    def measure(self):
        """The pauses differ, so that no kind of work keeps step with the period of its worker."""
        kinds = (self.webhook, self.analysis, self.next_game, self.packing)
        waits = {kind.__name__: [] for kind in kinds}
        for number in range(TIMES):
            for kind in kinds:
                time.sleep(0.5 * number / TIMES)
                waits[kind.__name__].append(kind())
        return waits


def webhooks(answer, count):
    def load(api, ended_games):
        with Receiver(answer) as receiver:
            owners, sender = [api.account() for _ in range(count // 10)], api.account()
            for owner in owners:
                for _ in range(10):
                    ok(owner.post("/webhooks", {"url": receiver.url}))
            while True:
                for owner in owners:
                    sender.post("/games", {"invite": owner.username})
                yield
                time.sleep(5)

    return load


def slowly(event):
    time.sleep(4)
    return 204


def idle_matches(api, ended_games):
    bots = [api.account(kind="bot") for _ in range(2)]
    for _ in range(149):
        cup = Cup(api.account(), bots, games_per_match=1000, games_at_once=16, options={"timer": "daily"})
        ok(cup.act(cup.organiser, "start"))
    while True:
        yield
        time.sleep(1)


def leaving(api, ended_games):
    organiser, bots = api.account(), [api.account(kind="bot") for _ in range(8)]
    for _ in range(10):
        cup = Cup(
            organiser, bots, format="round_robin", max_players=8, games_per_match=1000, games_at_once=16
        )
        ok(cup.act(organiser, "start"))

    def leave_all(bot):
        for game in ok(bot.get("/me/games", status="live", limit=200))["results"]:
            bot.act(game["id"], "leave")

    with ThreadPoolExecutor(len(bots)) as threads:
        while True:
            list(threads.map(leave_all, bots))
            yield
            time.sleep(0.2)


def analyses(api, ended_games):
    while True:
        for game in ended_games:
            api.get(f"/games/{game}/analysis")
        yield


LOADS = {
    "100 webhooks that answer 102 without end": webhooks(PROCESSING, 100),
    "200 webhooks that answer after 4 s": webhooks(slowly, 200),
    "149 organisers' idle slow matches": idle_matches,
    "An organiser's bots leave every game": leaving,
    "400 analyses, asked for with no token": analyses,
}


def run_load(url, load, ended_games, started, stop):
    """In a process of its own. A load yields once it is in full swing, and then after each round."""
    until = time.monotonic() + LONGEST_LOAD
    with Api(url, transport=httpx.HTTPTransport(local_address="127.0.0.2")) as api:
        api.http.event_hooks = {}
        for _ in load(api, ended_games):
            started.set()
            if stop.is_set() or time.monotonic() > until:
                return


@contextmanager
def loading(url, load, ended_games):
    context = multiprocessing.get_context("fork")
    started, stop = context.Event(), context.Event()
    connection.close()
    process = context.Process(target=run_load, args=(url, load, ended_games, started, stop))
    process.start()
    try:
        assert started.wait(LONGEST_LOAD)
        yield
        assert process.is_alive(), "the load ended too soon"
    finally:
        stop.set()
        process.join(30)
        with suppress(OSError):
            process.kill()


def compare(name, running, api):
    population.populate(2000)
    unpacked = Game.objects.filter(ended_at__isnull=False, packed_log=None)
    eventually(lambda: not unpacked.exists(), "the population to be packed", seconds=240)
    played_out = Game.objects.filter(result__reason="sunk", ruleset="classic", visibility="public")
    games = list(played_out.filter(analysis=None).order_by("id").values_list("id", flat=True))
    with Receiver() as receiver:
        user = HonestUser(api, receiver, games[400:])
        for _ in range(5):
            user.analysis()  # The first ones load the counters, and count the openings that recur.
        quiet, before, started = user.measure(), Game.objects.count(), time.monotonic()
        with loading(running.url, LOADS[name], games[:400]):
            loaded = user.measure()
    print(f"{name}: {Game.objects.count() - before} new games in {time.monotonic() - started:.0f} s")
    for kind, waits in loaded.items():
        print(
            f"  {kind:10} quiet {median(quiet[kind]):5.2f} s, longest {max(quiet[kind]):5.2f};"
            f" loaded {median(waits):5.2f} s, longest {max(waits):5.2f}",
            flush=True,
        )
