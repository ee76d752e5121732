"""What a played-out game leaves in Postgres, in every table: `python -m tests.bench.storage`."""

from argparse import ArgumentParser
from collections import Counter, defaultdict
from itertools import product
from random import Random

from django.db import connection, transaction

from tests.bench.rig import service, spread
from tests.support.service import eventually

# isort: split
from accounts.models import Account, AccountEvent
from core.sql import database_time
from games.engine import firing, placing
from games.engine.state import SEATS, Step
from games.engine.timers import after
from games.lobby.paired import Pairing, start_games
from games.lobby.seating import empty_table
from games.models import Event, Seat
from games.models.games import TO_MEASURE
from games.play.computer import aim
from games.play.store import apply, locked
from games.staff.fair_play.measuring import unmeasured
from tests.support.engine import RANKED_RULESETS

KINDS = ["casual", "ranked"]


def play(ruleset, ranked, players, rng):
    """Both aim as Normal does, in 1 to 10 s. The shots are saved together, which leaves the same rows."""
    rules, options = ruleset.rules, ruleset.against_player
    table = empty_table(rules, options, "public", database_time(), origin="queue", ranked=ranked)
    with transaction.atomic():
        start_games([Pairing(table, players)], ())
    with locked(table.id) as game:
        step, now = Step(game.state), game.now
        for seat in SEATS:
            step = step.then(placing.declare_ready, seat, now, rng)
        while (seat := step.state.turn) is not None:
            now = after(now, rng.uniform(1, 10))
            step = step.then(firing.fire_each, seat, aim(step.state, seat, rng), now)
        apply(game, step)


def sizes():
    """With indexes, and without the room that autovacuum frees for the next games."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM FULL")
        cursor.execute("SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables")
        return Counter(dict(cursor.fetchall()))


def measure(games, rng, kinds):
    """For each kind of game, the bytes that one adds to each table."""
    with service():
        accounts = Account.objects.bulk_create(
            Account(kind="human", username=f"p{n}", name_hash=f"p{n}") for n in range(games // 5)
        )

        def play_and_settle(count, name, kind):
            for _ in range(count):
                play(RANKED_RULESETS[name], kind == "ranked", rng.sample(accounts, 2), rng)
            eventually(lambda: not Event.objects.exists(), "packing", 60)
            eventually(lambda: not unmeasured().exists(), "fair play", 900)
            eventually(lambda: not Seat.objects.filter(TO_MEASURE).exists(), "skill", 900)
            return sizes()

        before = play_and_settle(1, "classic", "ranked")  # A table's first row brings a page for each index.
        for kind, name in product(kinds, RANKED_RULESETS):
            now = play_and_settle(games, name, kind)
            yield f"{kind} {name}", {table: size // games for table, size in (now - before).items()}
            before = now


def main():
    parser = ArgumentParser()
    parser.add_argument("--games", type=int, default=200, help="of each kind, in each run")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3], help="one for each run")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    options, runs = parser.parse_args(), defaultdict(list)
    for seed in options.seeds:
        for name, tables in measure(options.games, Random(seed), options.kinds):
            print(f"Seed {seed}, {name}: {sum(tables.values())} bytes a game:", tables, flush=True)
            total, news = sum(tables.values()), tables[AccountEvent._meta.db_table]
            runs[name].append((total, tables["games_packedlog"], total - news))
    print("Bytes | At first | Its packed log | After 30 days")
    for name, figures in runs.items():
        print(name, *map(spread, zip(*figures, strict=True)), sep=" | ")


if __name__ == "__main__":
    main()
