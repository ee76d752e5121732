"""What plans save, and what 100,000 waiting slow games cost: `python -m tests.bench.slow_games`."""

import sys
import time
from dataclasses import replace
from random import Random
from statistics import fmean

from django.db import connection
from django.utils import timezone

from tests.bench.growth import Site, in_turn
from tests.bench.rig import service, spread, use_database_of
from tests.support.players import firing, ok

# isort: split
from ai.players import choose_square
from games.engine import firing as rules
from games.engine import placing
from games.engine.rules import Timer
from games.engine.state import SEATS, Setup, Side, State, Step
from games.models import Game, Heartbeat
from games.play.charts import chart_of
from games.play.rulesets import timers_for
from tests.support.engine import RANKED_RULESETS
from tests.support.service import eventually

GAMES = 300
WAITING = 100_000
RUNS = 3


def sensible_plan(state, seat, rng):
    """Each square is the one that Normal would fire at if those before it had missed.

    It ends where they cannot all have missed, as when only one square can be next to a hit.
    """
    enemy, squares = state.side(1 - seat), []
    chart = chart_of(state.setup.rules, enemy)
    while len(squares) < min(rules.MAX_PLAN, 100 - enemy.struck.bit_count()):
        try:
            squares.append(choose_square(chart, "normal", rng))
        except (IndexError, ValueError):
            break
        chart = replace(chart, misses=chart.misses | 1 << squares[-1])
    return squares


def visits_and_shots(ruleset, rng, *, stays):
    """A player comes only when it is their turn. One who `stays` goes on while it comes straight back."""
    now, options = timezone.now(), replace(ruleset.against_player, timer=Timer.DAILY)
    step = Step(State("game", Setup(ruleset.rules, options, timers_for(Timer.DAILY))))
    for seat in SEATS:
        step = step.then(placing.sit, seat, Side(), now, rng)
    for seat in SEATS:
        step = step.then(placing.declare_ready, seat, now, rng)
    state, visits, here = step.state, len(SEATS), None
    while (seat := state.turn) is not None:
        visits += not (stays and seat == here)
        state, here = rules.plan(state, seat, sensible_plan(state, seat, rng), now).state, seat
    return visits, state.next_shot - 1


def visits():
    for name, ruleset in RANKED_RULESETS.items():
        for stays in (False, True):
            rng = Random(1)
            came, shots = map(
                fmean, zip(*(visits_and_shots(ruleset, rng, stays=stays) for _ in range(GAMES)), strict=True)
            )
            print(f"{name}, stays={stays}: {came:.1f} visits for {shots:.1f} shots, {came / shots:.2f}")


def add_waiting_games(api):
    """Copies of one real game, with its players' seats. Their logs are left out."""
    original = firing(api.guest(), api.guest(), timer="daily")
    columns = ", ".join(field.column for field in Game._meta.concrete_fields if field.name != "id")
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO games_game (id, {columns}) SELECT 'slow' || n, {columns}"
            " FROM games_game, generate_series(1, %s::int) n WHERE id = %s",
            [WAITING, original],
        )
        cursor.execute(
            "INSERT INTO games_seat (game_id, account_id, created_at, live) SELECT 'slow' || n, account_id,"
            " created_at, true FROM games_seat, generate_series(1, %s::int) n WHERE game_id = %s",
            [WAITING, original],
        )
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")


def restart(site):
    """The seconds from launching `serve` until a shot is answered and every live game has fresh timers."""
    site.new_game()
    site.running.stop()
    started = time.perf_counter()
    site.running.start()
    ok(site.shoot())
    use_database_of(site.running)
    eventually(
        lambda: (heart := Heartbeat.objects.get()).outage_at == heart.compensated_outage_at, "fresh timers"
    )
    return time.perf_counter() - started


def cost():
    day = {"PLACE_SECONDS": 86_400, "SHOT_SECONDS": 86_400}
    with service(**day) as none, service(**day) as many:
        sites = [Site(*none, 2000), Site(*many, 2000)]
        add_waiting_games(sites[1].api)
        times = {"a shot, ms": [], "the sweep, ms": [], "the lobby, ms": [], "a restart, s": []}
        for _ in range(RUNS):
            for site in sites:
                site.new_game()
            times["a shot, ms"].append(in_turn(sites, lambda site: site.time_a_request("a shot")))
            times["the sweep, ms"].append(in_turn(sites, Site.time_a_sweep))
            times["the lobby, ms"].append(in_turn(sites, lambda site: site.time_a_request("the lobby")))
        times["a restart, s"] = [[restart(site) for site in sites] for _ in range(RUNS)]
    print(f"what | none | {WAITING:,}")
    for name, runs in times.items():
        print(name, *map(spread, zip(*runs, strict=True)), sep=" | ")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["visits", "cost"]:
        {"visits": visits, "cost": cost}[part]()
