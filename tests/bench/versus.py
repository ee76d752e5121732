"""Sea Battle and boardgame.io in turn, on one Postgres: `python -m tests.bench.versus`. It needs Node 20."""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psycopg
import uvloop

from tests.bench.rig import service, spread, usage_of
from tests.support.fault_run import Faults
from tools.bench import load

SHOTS = 1500
PEER = Path(__file__).with_name("boardgameio") / "run"


def ours(running, at_once, socket):
    for games in at_once:
        report = uvloop.run(
            load.run(running.url, load.Plan(games, shots=SHOTS, socket=socket), usage_of(running))
        )
        assert not report["errors"], report
        cpu = report["cpu_ms_per_shot"]
        yield (
            games,
            (
                report["shots_per_second"],
                report["median_ms"],
                report["p99_ms"],
                cpu["total"],
                cpu["postgres"],
            ),
        )


def peers(running, at_once):
    environment = {
        **os.environ,
        "MIN_SHOTS": str(SHOTS),
        "DATABASE_URL": running.database_url.rpartition("/")[0] + "/peer",
    }
    with ExitStack() as paused:
        # Our heartbeat and sweep must not be charged to the peer.
        for role in ("beat", "web"):
            paused.enter_context(Faults(running).frozen(role))
        lines = subprocess.check_output([PEER, *map(str, at_once)], env=environment, text=True).splitlines()
    for report in map(json.loads, lines):
        postgres = report["postgres_cpu_ms_per_shot"]
        total = report["server_cpu_ms_per_shot"] + postgres
        yield (
            report["concurrent_games"],
            (report["shots_per_s"], report["p50_ms"], report["p99_ms"], total, postgres),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="each takes about five minutes")
    parser.add_argument("--games", type=int, nargs="+", default=[1, 16, 64], help="how many at once")
    options, runs = parser.parse_args(), defaultdict(list)
    services = {
        "HTTP": partial(ours, socket=False),
        "Socket": partial(ours, socket=True),
        "boardgame.io": peers,
    }
    # The peer does nothing with a game once it has ended.
    with service() as (running, _), Faults(running).frozen("analysis"):
        with psycopg.connect(running.database_url, autocommit=True) as database:
            database.execute("CREATE DATABASE peer")
        for _ in range(options.runs):
            for name, measure in services.items():
                for games, figures in measure(running, options.games):
                    runs[games, name].append(figures)
                    print(games, name, figures, file=sys.stderr)
    print("games | service | shots a second | median ms | p99 ms | CPU ms a shot | of which Postgres")
    for (games, name), figures in sorted(runs.items()):
        print(games, name, *map(spread, zip(*figures, strict=True)), sep=" | ")


if __name__ == "__main__":
    main()
