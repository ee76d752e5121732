"""`clock` workers pair a long queue while timers fall due: `python -m tests.bench.pairing [WORKERS]`."""

import secrets
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from random import Random

from django.db import connection
from django.utils import timezone

from tests.bench.rig import service, spread
from tests.bench.timers import firing_games, lateness
from tests.support.service import eventually

# isort: split
from accounts.models import Account
from games.models import Game, Ticket
from tests.support.engine import RANKED_RULESETS

RUNS = 3
TICKETS = 6000
# `lateness` sets its first timer this far ahead.
NOTICE = 5


def tickets(rng):
    now = timezone.now()
    return [
        Ticket(
            account=account,
            ruleset=rng.choice([*RANKED_RULESETS]),
            kind="human",
            rating=rng.gauss(1500, 200),
            waiting_since=now - timedelta(seconds=rng.uniform(0, 10)),
            seen_at=now + timedelta(hours=1),
        )
        for account in Account.objects.bulk_create(Account() for _ in range(TICKETS))
    ]


def join_soon(waiting):
    time.sleep(NOTICE - 2)
    Ticket.objects.bulk_create(waiting)
    connection.cursor().execute("ANALYZE games_ticket, accounts_account")
    connection.close()


@contextmanager
def another_worker(running):
    ready = running.home / secrets.token_hex(4)
    command = [*running.program, "worker", "clock", "--ready-file", str(ready)]
    with subprocess.Popen(command, env=running.environment(), cwd=running.home) as worker:
        try:
            eventually(ready.exists, "another worker")
            yield
        finally:
            worker.kill()


def main(workers=1):
    rng, rates, latest = Random(1), [], []
    with (
        service(PLACE_SECONDS=3600, SHOT_SECONDS=3600) as (running, _),
        ThreadPoolExecutor(1) as thread,
        ExitStack() as others,
    ):
        for _ in range(workers - 1):
            others.enter_context(another_worker(running))
        timed = firing_games(200)
        for _ in range(RUNS):
            joining, since = thread.submit(join_soon, tickets(rng)), timezone.now()
            latest.append(max(lateness(timed, 10)))
            joining.result()
            started = Game.objects.filter(origin="queue", created_at__gt=since)
            eventually(lambda games=started: games.count() > 0.49 * TICKETS, "the queue to empty", 180)
            # The last few have outlying ratings, and wait for the rules, not for a worker.
            times = list(
                started.order_by("created_at").values_list("created_at", flat=True)[: int(0.48 * TICKETS)]
            )
            rates.append(len(times) / (times[-1] - times[0]).total_seconds())
            Ticket.objects.all().delete()
    print("ranked games started a second:", spread(rates))
    print("the latest of 20 timers a second meanwhile, s:", spread(latest))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
