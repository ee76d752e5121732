"""How soon a review is ready, and what it and skill cost: `python -m tests.bench.reviews`."""

import time
from random import Random
from statistics import median

from tests.bench.rig import percentile, service, spread, usage_of
from tests.support.players import ok, placing
from tests.support.service import eventually

# isort: split
from ai import normal
from games.engine.rules import RANKED, RULESETS
from games.models import Seat
from games.models.games import TO_MEASURE
from games.trials import solitaire

GAMES = 10


def play(pair, ruleset, rng, delays=None):
    """Both fire as Normal does, at random fleets."""
    game, rules = placing(*pair, ruleset), RULESETS[ruleset].rules
    views = [ok(player.act(game, "ready")) for player in pair]
    fleets = [view["players"][view["you"]]["fleet"] for view in views]
    layouts = [
        tuple(sum(1 << rules.board.square(name) for name in ship["squares"]) for ship in each)
        for each in fleets
    ]
    aims = [solitaire.shots(layout, rules, normal.targets, rng) for layout in reversed(layouts)]
    seen = views[-1]
    while seen["turn"]:
        seat = seen["turn"]["seat"]
        square, started = rules.board.names[next(aims[seat])[1]], time.perf_counter()
        seen = ok(pair[seat].fire(game, square))["game"]
        if delays is not None:
            delays.append(1000 * (time.perf_counter() - started))
    return game


def wait_for_review(player, game):
    started = time.perf_counter()
    while player.get(f"/games/{game}/analysis").status_code == 202:
        time.sleep(0.05)
    return time.perf_counter() - started


def all_measured():
    eventually(lambda: not Seat.objects.filter(TO_MEASURE).exists(), "the measures", 600)


def main():
    with service() as (running, api):
        pair, rng, usage = (api.account(), api.account()), Random(1), usage_of(running, ["analysis"])

        def spent():
            return sum(usage.cpu_seconds().values())

        print(f"the worker's first review, s: {wait_for_review(api, play(pair, RANKED[0], rng)):.2f}")
        for ruleset in RANKED:
            waits = [wait_for_review(api, play(pair, ruleset, rng)) for _ in range(GAMES)]
            all_measured()
            before = spent()
            games = [play(pair, ruleset, rng) for _ in range(GAMES)]
            all_measured()
            measured = spent()
            for game in games:
                wait_for_review(api, game)
            print(f"{ruleset}: from the end to the review, s: {spread(waits)}")
            skill, review = (measured - before) / GAMES, (spent() - measured) / GAMES
            print(f"  CPU a game, s: skill {skill:.2f}, review {review:.2f}")

        for name, backlog in {"quiet": 0, "behind": 1}.items():
            delays = []
            if backlog:
                Seat.objects.update(measure=None)
                for game in [play(pair, "ten_ship", rng) for _ in range(GAMES)]:
                    api.get(f"/games/{game}/analysis")
            for _ in range(3):
                play(pair, "small", rng, delays)
            print(f"a shot, worker {name}, ms: {median(delays):.1f}, p99 {percentile(delays, 0.99):.1f}")


if __name__ == "__main__":
    main()
