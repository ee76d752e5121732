"""Large tournaments: `python -m tests.bench.tournaments [swiss | round_robin | pause | arena]`."""

import asyncio
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from statistics import median

import orjson
from django.db.models import F
from django.utils import timezone

from tests.bench.rig import percentile, service, spread
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import ok, unfired
from tests.support.service import eventually
from tests.support.tournaments import Cup, check_standings

# isort: split
from accounts.models import Account
from ai.chart import Chart
from core.board import any_of
from core.ids import new_id
from games.engine.rules import CLASSIC
from games.models import Entrant, Game, Match
from games.play.charts import empty_chart
from games.play.loading import read_many
from games.play.store import CHANCE
from games.tournaments.rules.matches import MatchState
from games.tournaments.rules.swiss import pair
from games.tournaments.store import locked, save_all
from games.trials.shooters import density_targets
from tests.bench.timers import firing_games, lateness
from tests.support.board import NAMES
from tools.bench.players import Duel, Player, Score

ENTRANTS = 1000
ARENA_BOTS, ARENA_MINUTES = 500, 3
BOTS, GAMES_A_MATCH, AT_ONCE = 16, 20, 8


def time_the_pairing(rounds):
    rng, earlier, seconds = random.Random(1), [], []
    for number in range(1, rounds + 1):
        started = time.perf_counter()
        pairs = pair(range(1, ENTRANTS + 1), earlier)
        seconds.append(time.perf_counter() - started)
        earlier += [
            MatchState(round=number, position=0, players=two, wins=(0, 0), over=True, winner=winner)
            for two in pairs
            for winner in [rng.choice([*two, None])]
        ]
    print(f"pairing alone, each of {rounds} rounds, s:", spread(seconds))


def fill(cup, kind):
    accounts = [Account(username=(name := new_id()), name_hash=name, kind=kind) for _ in range(ENTRANTS)]
    Account.objects.bulk_create(accounts)
    Entrant.objects.bulk_create(Entrant(tournament_id=cup.id, account=account) for account in accounts)


def swiss():
    """The rounds' results are written straight into the matches, while 20 timers a second fall due."""
    time_the_pairing(10)
    time_the_pairing(50)
    with service(SHOT_SECONDS=3600, PLACE_SECONDS=3600) as (_, api):
        cup = Cup(api.account())
        fill(cup, "bot")
        games = firing_games(900)
        with ThreadPoolExecutor(1) as threads:
            timers = threads.submit(lateness, games, 45)
            time.sleep(6)
            started = time.perf_counter()
            cup.act(cup.organiser, "start")
            print(f"the start, with the first round: {time.perf_counter() - started:.2f} s")
            seconds = []
            for number in range(1, 10):
                eventually(lambda n=number: Match.objects.filter(round=n, started=1).count() >= 24, "games")
                seconds.append(end_round(cup, number))
            assert not timers.done(), "the timers did not last for all the rounds"
            late = timers.result()
        print("from a round's end to the next being paired, s:", spread(seconds))
        print(f"timers meanwhile: p99 {percentile(late, 0.99):.2f} s late, the latest {max(late):.2f} s")


def end_round(cup, number):
    with locked(cup.id) as tournament:
        matches = list(tournament.matches.filter(round=number))
        for match in matches:
            match.started = match.ended = 1
            match.wins = random.choice([[1, 0], [0, 1]])
        save_all(matches, "started", "ended", "wins")
        tournament.due_at = timezone.now()
    started = time.perf_counter()
    eventually(lambda: Match.objects.filter(round=number + 1).exists(), "the next round")
    return time.perf_counter() - started


def aim(enemy):
    """As `arena`'s `density` does."""
    marks = dict(enumerate("".join(enemy["waters"])))
    misses, hits = (sum(1 << square for square in marks if marks[square] == mark) for mark in "ox")
    sunk = tuple(sum(1 << NAMES.index(name) for name in ship["squares"]) for ship in enemy["sunk"])
    afloat = Counter(empty_chart(CLASSIC.rules).afloat) - Counter(ship.bit_count() for ship in sunk)
    return NAMES[
        any_of(
            density_targets(Chart(misses, hits, sunk, tuple(afloat.elements()), True, CLASSIC.rules.board)),
            CHANCE,
        )
    ]


async def play(bot):
    while True:
        for game in orjson.loads(await bot.call("GET", "/me/games?status=my_turn&wait=20"))["results"]:
            if turn := game["turn"]:
                shot = {"square": aim(game["players"][1 - game["you"]]), "number": turn["number"]}
                await bot.call("POST", f"/games/{game['id']}/shots", shot)
            else:
                await bot.call("POST", f"/games/{game['id']}/ready")


async def delays_of_people(url, until):
    """Two guests, who think for half a second a shot."""
    score = Score()
    people = (Player(url, score), Player(url, score))
    for person in people:
        await person.sign_up()
    while not await until():
        duel = Duel(people)
        await duel.sit_down()
        await duel.get_ready()
        await duel.play(0.5, time.monotonic() + 10)
        await duel.get_up()
    assert not score.errors, score.errors
    return f"median {median(score.delays) * 1000:.0f} ms, p99 {percentile(score.delays, 0.99) * 1000:.0f} ms"


async def play_out(url, cup):
    score, quiet_until = Score(), time.monotonic() + 15
    watcher, bots = Player(url, score), [Player(url, score) for _ in cup.players]

    async def quiet_is_over():
        return time.monotonic() > quiet_until

    async def has_finished():
        return orjson.loads(await watcher.call("GET", cup.path))["status"] == "finished"

    print("people's shots before:", await delays_of_people(url, quiet_is_over))
    for bot, player in zip(bots, cup.players.values(), strict=True):
        bot.token = player.token
    playing = [asyncio.create_task(play(bot)) for bot in bots]
    cup.act(cup.organiser, "start")
    print("people's shots meanwhile:", await delays_of_people(url, has_finished))
    assert not [task.exception() for task in playing if task.done()]
    print("errors:", dict(score.errors))


def round_robin():
    with service(RATE_LIMITS="on") as (running, api):
        bots = [api.account(kind="bot") for _ in range(BOTS)]
        cup = Cup(
            api.account(), bots, format="round_robin", games_per_match=GAMES_A_MATCH, games_at_once=AT_ONCE
        )
        asyncio.run(play_out(running.url, cup))
        seen, records = cup.look(), cup.records()
        check_standings(seen, cup.standings(), cup.matches(), records)
        took = datetime.fromisoformat(seen["ended_at"]) - datetime.fromisoformat(seen["started_at"])
        kinds = Counter(event["type"] for record in records for event in record["events"])
        shots, late = kinds["shot_fired"], kinds["timed_out"]
        print(
            f"{len(records)} games and {shots} shots in {took.total_seconds():.0f} s, with {late} time-outs"
        )


def pause():
    with service(SHOT_SECONDS=3600, PLACE_SECONDS=3600) as (_, api):
        cup, seconds = Cup(api.account()), {"pause": [], "resume": []}
        fill(cup, "human")
        ok(cup.act(cup.organiser, "start"))
        live = Game.objects.filter(tournament=cup.id, ended_at=None)
        eventually(lambda: live.count() == ENTRANTS // 2, "the games")
        for verb in [*seconds] * 3:
            time.sleep(2)
            started = time.perf_counter()
            ok(cup.act(cup.organiser, verb))
            seconds[verb].append(time.perf_counter() - started)
            games = read_many(list(live.values_list("id", flat=True)))
            assert Counter(game.state.pause is not None for game in games) == {verb == "pause": ENTRANTS // 2}
        for verb, taken in seconds.items():
            print(f"to {verb} {ENTRANTS // 2} live games, s:", spread(taken))


async def play_briskly(bot):
    """It knows where every fleet lies, and hits two shots in three, so that a game has about 50."""
    while True:
        for game in orjson.loads(await bot.call("GET", "/me/games?status=my_turn&wait=20"))["results"]:
            if turn := game["turn"]:
                hits = random.random() < 2 / 3
                square = max(unfired(game), key=lambda name: (name in OCCUPIED["classic"]) == hits)
                await bot.call(
                    "POST", f"/games/{game['id']}/shots", {"square": square, "number": turn["number"]}
                )
            else:
                await bot.call(
                    "PUT", f"/games/{game['id']}/fleet", {"ships": FLEETS["classic"], "ready": True}
                )


async def play_the_arena(url, cup):
    score = Score()
    watcher, bots = Player(url, score), [Player(url, score) for _ in cup.players]
    for bot, player in zip(bots, cup.players.values(), strict=True):
        bot.token = player.token
    ok(cup.act(cup.organiser, "start"))
    playing = [asyncio.create_task(play_briskly(bot)) for bot in bots]
    while orjson.loads(await watcher.call("GET", cup.path))["status"] != "finished":  # noqa: ASYNC110
        await asyncio.sleep(2)
    print("bots that stopped:", sum(task.done() for task in playing), "errors:", dict(score.errors))
    for task in playing:
        task.cancel()


def arena():
    """A wait is from the start of the arena, or the end of a bot's game, to the start of its next."""
    with service() as (running, api):
        bots = [api.guest() for _ in range(ARENA_BOTS)]  # They have no password to hash.
        Account.objects.filter(kind="guest").update(kind="bot", username=F("id"), name_hash=F("id"))
        for bot in bots:
            bot.username = bot.account["id"]
        cup = Cup(api.account(), bots, format="arena", minutes=ARENA_MINUTES)
        asyncio.run(play_the_arena(running.url, cup))
        opened = datetime.fromisoformat(cup.look()["started_at"])
        games = Game.objects.filter(tournament=cup.id).order_by("created_at")
        free_since, first, later = {}, [], []
        for *players, began, ended in games.values_list("seat0", "seat1", "created_at", "ended_at"):
            for bot in players:
                (later if bot in free_since else first).append(
                    (began - free_since.get(bot, opened)).total_seconds()
                )
                free_since[bot] = ended
        print(f"{len(games)} games of {len(free_since)} bots")
        for name, waits in {"first game": first, "later games": later}.items():
            print(f"wait for {name}, s: median {median(waits):.2f}, p99 {percentile(waits, 0.99):.2f}")


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (swiss, round_robin, pause, arena)}
    for name in sys.argv[1:] or benchmarks:
        benchmarks[name]()
