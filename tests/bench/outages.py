"""Faults in which no process dies, and a restart with many live games: `python -m tests.bench.outages`.

The full disk is a small tmpfs, which only root can mount.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

from django.db import connection

from tests.bench.rig import service, use_database_of
from tests.support import outages
from tests.support.fault_run import Faults, retrying
from tests.support.players import firing, ok
from tests.support.races import holding
from tests.support.service import eventually

# isort: split
from games.models import Event, Game, Presence, Seat, WebProcess
from tests.bench import population

SECONDS = 40
SHOT_SECONDS = 10
LIVE_GAMES = 10_000


def report(name, running, api, fault):
    timeouts, abandoned, readiness = outages.play_through(running, api, fault, SECONDS)
    statuses, slowest = Counter(status for status, _ in readiness), max(took for _, took in readiness)
    print(
        f"{name}: {timeouts} time-outs; left alone: {abandoned}; /readyz {dict(statuses)}, in {slowest:.2f} s"
    )


def faults():
    with service(RATE_LIMITS="on", SHOT_SECONDS=SHOT_SECONDS) as (running, api):
        url = running.database_url
        for name, fault in {
            "A held row": outages.held_row(running, api),
            "Every row held": holding("SELECT FROM games_game FOR UPDATE", url=url),
            "A locked table": holding("LOCK TABLE games_event", url=url),
            "No connections": outages.no_connections(url),
            "Postgres frozen": Faults(running).frozen("postgres"),
        }.items():
            report(name, running, api, fault)


@contextmanager
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "none", folder], check=True)
        try:
            with patch.object(tempfile, "tempdir", folder):
                yield Path(folder)
        finally:
            subprocess.run(["umount", folder], check=True)


@contextmanager
def filled(folder):
    assert os.path.ismount(folder)
    with suppress(OSError), (folder / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(4096))
    try:
        yield
    finally:
        (folder / "ballast").unlink()


def full_disk():
    with small_disk() as folder, service(RATE_LIMITS="on", SHOT_SECONDS=SHOT_SECONDS) as (running, api):
        report("A full disk", running, api, filled(folder))


def restart():
    with service(RATE_LIMITS="on", SHOT_SECONDS=600) as (running, api):
        with patch.object(population, "MIX", {("firing", "casual"): 1}):
            population.populate(LIVE_GAMES)
        ada, bob = api.guest(), api.guest()
        game, process = firing(ada, bob), WebProcess.objects.get()
        Presence.objects.bulk_create(
            Presence(id=f"{n}", game_id=game_id, seat=n % 2, process=process)
            for n, game_id in enumerate(Seat.objects.order_by("game_id").values_list("game", flat=True))
        )
        connection.close()
        running.stop()
        time.sleep(10)
        started = time.monotonic()
        with ThreadPoolExecutor() as threads:
            starting = threads.submit(running.start)
            retrying(lambda: ada.fire(game, "J10", 1))
            print(f"{LIVE_GAMES} live games: a shot {time.monotonic() - started:.1f} s after launch")
        starting.result()
        print(f"It said that it was ready at {time.monotonic() - started:.1f} s")
        use_database_of(running)
        slowest = 0
        for n, square in enumerate(f"{column}{row}" for column in "ABCDEFGHIJ" for row in (6, 7)):
            time.sleep(1)
            sent = time.monotonic()
            ok((bob, ada)[n % 2].fire(game, square), 201)
            slowest = max(slowest, time.monotonic() - sent)
        print(f"The slowest of a shot a second after that: {slowest * 1000:.0f} ms")
        extended = Event.objects.filter(data__type="deadline_extended", data__reason="outage")
        eventually(lambda: time.sleep(1) or extended.count() >= LIVE_GAMES, "fresh timers", 300)
        print(f"All had fresh timers at {time.monotonic() - started:.0f} s")
        print("Ended meanwhile:", Game.objects.exclude(ended_at=None).count())


def main():
    parts = {"faults": faults, "disk": full_disk, "restart": restart}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
