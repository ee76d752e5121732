"""Bots of three strengths climb the ladder through the API alone: `python -m tests.bench.ladder`."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

from tests.bench.rig import service
from tests.support.players import ok, unfired

# isort: split
from ai.chart import Chart
from ai.players import choose_square
from games.engine.rules import CLASSIC
from tests.support.board import BOARD, NAMES, parse_square

LEVELS = ("hard", "easy", "random")
COPIES = 2
GAMES_EACH = 25


def aim(game, level, rng):
    if level == "random":
        return rng.choice(unfired(game))
    enemy = game["players"][1 - game["you"]]
    misses, hits = (
        sum(1 << n for n, mark in enumerate("".join(enemy["waters"])) if mark == wanted) for wanted in "ox"
    )
    sunk = {ship["name"]: sum(1 << parse_square(name) for name in ship["squares"]) for ship in enemy["sunk"]}
    afloat = tuple(ship.length for ship in CLASSIC.rules.ships if ship.name not in sunk)
    return NAMES[choose_square(Chart(misses, hits, tuple(sunk.values()), afloat, True, BOARD), level, rng)]


def climb(api, level, copy, enough):
    bot, rng, played = api.account(f"{level}-{copy}", kind="bot"), Random(copy), 0
    while True:
        ticket = ok(bot.delete("/queue") if enough.is_set() else bot.put("/queue", params={"wait": 5}))
        if ticket["status"] == "idle":
            return
        if game := ticket["game"]:
            ok(bot.act(game, "ready"))
            while not (seen := bot.look(game, wait=30))["result"]:
                if seen["turn"] and seen["turn"]["seat"] == seen["you"]:
                    ok(bot.fire(game, aim(seen, level, rng)))
            if (played := played + 1) >= GAMES_EACH:
                enough.set()


def main():
    enough = Event()
    with service() as (_, api), ThreadPoolExecutor(len(LEVELS) * COPIES) as threads:
        for bot in [
            threads.submit(climb, api, level, copy, enough) for level in LEVELS for copy in range(COPIES)
        ]:
            bot.result()
        for row in ok(api.get("/leaderboard", kind="bot", provisional="true"))["results"]:
            print(row)


if __name__ == "__main__":
    main()
