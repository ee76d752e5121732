"""Timers and Easy's moves beside twenty games against Expert: `python -m tests.bench.computer_crowd`.

Each of the twenty players has a full memory, and fires as soon as it may.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from threading import Event as Signal

from ai.opponent import MOST_FLEETS
from tests.bench.rig import service, usage_of
from tests.bench.timers import firing_games, lateness
from tests.support.fleets import OPEN_WATER
from tests.support.players import ok

EXPERT = {"computer": "expert"}
MOST_SECONDS = 2
MOST_MEGABYTES = 600


def well_known(api, ruleset):
    player = api.guest()
    for _ in range(MOST_FLEETS):
        game = player.create(ruleset=ruleset, options=EXPERT)
        ok(player.act(game, "ready"))
        ok(player.act(game, "leave"))
    return player, ruleset


def play_expert(player, ruleset, stop):
    while not stop.is_set():
        player.play_out(player.create(ruleset=ruleset, options=EXPERT))


def easy_waits(player, stop):
    """From sending a shot to seeing Easy's answer."""
    waits = []
    while not stop.is_set():
        game = player.create(options={"computer": "easy", "first_shot": "host"})
        ok(player.act(game, "ready"))
        # Too few shots for either side to win.
        for square in OPEN_WATER[:10]:
            sent = time.perf_counter()
            ok(player.fire(game, square))
            player.look(game, wait=30)
            waits.append(time.perf_counter() - sent)
        ok(player.act(game, "leave"))
    return waits


def main():
    with service(SHOT_SECONDS=3600) as (running, api), ThreadPoolExecutor(21) as threads:
        players = [well_known(api, ruleset) for ruleset in ("classic", "ten_ship") * 10]
        games, stop = firing_games(100), Signal()
        print(f"the latest of 100 timers, alone: {max(lateness(games, 5)):.2f} s")
        easy = threads.submit(easy_waits, api.guest(), stop)
        playing = [threads.submit(play_expert, *player, stop) for player in players]
        try:
            late = max(lateness(games, 10))
        finally:
            stop.set()
        for games_played in playing:
            games_played.result()
        waits, megabytes = easy.result(), usage_of(running, ["computer"]).megabytes()["workers"]
    print(f"the same beside 20 Expert games: {late:.2f} s")
    print(f"Easy's {len(waits)} answers: median {median(waits):.2f} s, longest {max(waits):.2f} s")
    print(f"the computer's worker: {megabytes} MB")
    if max(late, *waits) > MOST_SECONDS or megabytes > MOST_MEGABYTES:
        sys.exit(f"Over a limit: {MOST_SECONDS} s, or {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
