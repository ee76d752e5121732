"""One pairing pass over 10,000 tickets, on a real Postgres: `python -m tests.bench.pairing`."""

import time
from datetime import timedelta
from random import Random

from django.db import connection
from django.utils import timezone

from tests.bench.rig import service, spread
from tests.support.fault_run import Faults

# isort: split
from accounts.models import Account
from games.engine.rules import RULESETS
from games.matchmaking.actions import choose_matches, pair_queue
from games.models import Game, Ticket

TICKETS = 10_000


def main():
    rng, choosing, passes, games = Random(1), [], [], []
    with service() as (running, _), Faults(running).frozen("beat"):
        now = timezone.now()
        Ticket.objects.bulk_create(
            Ticket(
                account=account,
                ruleset=rng.choice([*RULESETS]),
                kind="human",
                rating=rng.gauss(1500, 200),
                waiting_since=now - timedelta(seconds=rng.uniform(0, 10)),
                seen_at=now + timedelta(hours=1),
            )
            for account in Account.objects.bulk_create(Account() for _ in range(TICKETS))
        )
        connection.cursor().execute("ANALYZE")
        for _ in range(5):
            started = time.perf_counter()
            pairs = len(choose_matches(timezone.now()))
            choosing.append(time.perf_counter() - started)
        for _ in range(5):
            started, before = time.perf_counter(), Game.objects.count()
            pair_queue()
            passes.append(time.perf_counter() - started)
            games.append(Game.objects.count() - before)
    print(f"reading the tickets and choosing {pairs} pairs, s:", spread(choosing))
    print("a whole pass, s:", spread(passes), "starting this many games:", spread(games))


if __name__ == "__main__":
    main()
