"""Sea Battle and boardgame.io in turn, on one Postgres: `python -m tests.bench.versus`. It needs Node 20."""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import psycopg
import uvloop

from tests.bench.rig import service, spread, usage_of
from tests.support.fault_run import Faults
from tools.bench import load

SHOTS = 1500
AT_ONCE = (1, 16, 64)
PEER = Path(__file__).with_name("boardgameio") / "run"


def ours(running):
    for games in AT_ONCE:
        report = uvloop.run(load.run(running.url, load.Plan(games, shots=SHOTS), usage_of(running)))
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


def peers(running):
    environment = {
        **os.environ,
        "MIN_SHOTS": str(SHOTS),
        "DATABASE_URL": running.database_url.rpartition("/")[0] + "/peer",
    }
    with ExitStack() as paused:
        # Our heartbeat and sweep must not be charged to the peer.
        for role in ("beat", "web"):
            paused.enter_context(Faults(running).frozen(role))
        lines = subprocess.check_output([PEER, *map(str, AT_ONCE)], env=environment, text=True).splitlines()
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
    rounds, runs = parser.parse_args().runs, defaultdict(list)
    with service() as (running, _):
        with psycopg.connect(running.database_url, autocommit=True) as database:
            database.execute("CREATE DATABASE peer")
        for _ in range(rounds):
            for name, measure in (("Sea Battle", ours), ("boardgame.io", peers)):
                for games, figures in measure(running):
                    runs[games, name].append(figures)
                    print(games, name, figures, file=sys.stderr)
    print("games | service | shots a second | median ms | p99 ms | CPU ms a shot | of which Postgres")
    for (games, name), figures in sorted(runs.items()):
        print(games, name, *map(spread, zip(*figures, strict=True)), sep=" | ")


if __name__ == "__main__":
    main()
