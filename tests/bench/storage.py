"""What a played-out game leaves in Postgres, in every table: `python -m tests.bench.storage`."""

from itertools import product
from random import Random

from django.db import connection, transaction

from tests.bench.rig import service
from tests.support.service import eventually

# isort: split
from accounts.models import Account
from core.sql import database_time
from games.engine import firing, placing
from games.engine.state import SEATS, Step
from games.engine.timers import after
from games.lobby.paired import Pairing, start_games
from games.lobby.seating import empty_table
from games.models import Event
from games.play.computer import aim
from games.play.store import apply, locked
from games.staff.fair_play.measuring import unmeasured
from tests.support.engine import RANKED_RULESETS

GAMES = 500
PLAYERS = 100


def play(ruleset, ranked, players, rng):
    """Both aim as Normal does. The shots are saved together, which leaves the same rows."""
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
            step = step.then(firing.fire, seat, aim(step.state, seat), now)
        apply(game, step)


def sizes():
    """With indexes, and without the room that autovacuum frees for the next games."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM FULL")
        cursor.execute("SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables")
        return dict(cursor.fetchall())


def main():
    rng = Random(1)
    with service():
        accounts = Account.objects.bulk_create(
            Account(kind="human", username=f"p{n}", name_hash=f"p{n}") for n in range(PLAYERS)
        )
        for ranked, (name, ruleset) in product((False, True), RANKED_RULESETS.items()):
            before = sizes()
            for _ in range(GAMES):
                play(ruleset, ranked, rng.sample(accounts, 2), rng)
            eventually(lambda: not Event.objects.exists(), "packing", 60)
            eventually(lambda: not unmeasured().exists(), "weighing", 900)
            grown = {table: (size - before[table]) // GAMES for table, size in sizes().items()}
            tables = {table: size for table, size in grown.items() if size}
            print(f"{name}, {'ranked' if ranked else 'casual'}: {sum(grown.values())} bytes a game:", tables)


if __name__ == "__main__":
    main()
