"""10,000 live games with a shot every 20 s, on two web processes: `python -m tests.bench.live_games`.

Each has half the games, from a copy of `bench` of its own, so no process needs much over 10,000 open files.
"""

import argparse
import asyncio
import gc
import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import asynccontextmanager
from unittest.mock import patch
from urllib.parse import urlsplit

import uvloop

from tests.bench.rig import percentile, service, usage_of
from tests.support.fault_run import SecondWeb

# isort: split
from tools.bench import load

MOST_TIMES_THE_MEDIAN = 8
SEATING_SECONDS = 1200
# Seating takes many minutes, so these follow each other on the same games.
RUNS = 3


class OnceSeated(load.Score):
    """Seating takes all the CPU that is left, so the service may refuse a new game, which is tried again."""

    def start_again(self):
        print("errors while seating:", dict(self.errors), flush=True)
        self.errors.clear()
        super().start_again()


class NeverLeft(load.Duel):
    """Leaving them all would take minutes, and the service is thrown away."""

    async def get_up(self):
        self._path = ""
        await super().get_up()


def play(port, plan, barrier):
    class Together(load.Meter):
        """Neither half is measured while the other is being seated, or is leaving."""

        @asynccontextmanager
        async def measuring(self):
            gc.freeze()  # Or this program's own collections would be counted as the service's delays.
            await asyncio.to_thread(barrier.wait)
            async with super().measuring():
                yield
            await asyncio.to_thread(barrier.wait)

    score = OnceSeated()
    with patch.multiple(load, Meter=Together, Score=lambda: score, Duel=NeverLeft):
        report = uvloop.run(load.run(f"http://127.0.0.1:{port}", plan, None))
    size = report["shots"] // RUNS
    runs = [score.delays[run * size : (run + 1) * size] for run in range(RUNS)]
    return report | {
        "runs": [[round(percentile(each, share) * 1000, 1) for share in (0.5, 0.99)] for each in runs]
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--think", type=float, default=20)
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    plan = load.Plan(options.games // 2, options.think, seconds=options.seconds)
    spawn = multiprocessing.get_context("spawn")
    with (
        service() as (running, _),
        SecondWeb(running) as second,
        spawn.Manager() as manager,
        ProcessPoolExecutor(2, spawn) as pool,
    ):
        second.until_ready()
        parts = usage_of(running), load.Usage({"web": second.process.pid})
        barrier = manager.Barrier(3, timeout=SEATING_SECONDS + options.seconds)
        halves = [
            pool.submit(play, port, plan, barrier) for port in (urlsplit(running.url).port, second.port)
        ]
        marks = []
        for _ in range(4):  # The start and the end of the warm-up, and then of the run.
            barrier.wait()
            marks.append((time.monotonic(), [part.cpu_seconds() for part in parts]))
            print(
                time.strftime("%X", time.gmtime()), "MB:", *(part.megabytes() for part in parts), flush=True
            )
        reports = [half.result() for half in halves]
        print(*(line for line in running.output().splitlines() if "garbage" in line), sep="\n")
    (began, before), (ended, after) = marks[2:]
    for first, last in zip(before, after, strict=True):
        print("cores:", {name: round((last[name] - first[name]) / (ended - began), 2) for name in last})
    print(*reports, sep="\n")
    ratios = [p99 / median for report in reports for median, p99 in report["runs"]]
    if any(report["errors"] for report in reports) or max(ratios) >= MOST_TIMES_THE_MEDIAN:
        sys.exit(f"There were errors, or the 99th percentile was over {MOST_TIMES_THE_MEDIAN} medians.")


if __name__ == "__main__":
    main()
