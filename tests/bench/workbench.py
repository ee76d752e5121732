"""The workbench's speed on one core, and its figures beside arithmetic and the arena's.

`python -m tests.bench.workbench`
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from math import hypot
from pathlib import Path

from tests.client.workbench import COMMAND

ARENA = [sys.executable, str(Path(__file__).parents[2] / "manage.py"), "arena"]
SHIP_SQUARES = {"classic": 17, "ten_ship": 20}


def figures(*command, folder=None):
    words = [*map(str, command), "--json"]
    return json.loads(subprocess.run(words, cwd=folder, capture_output=True, check=True).stdout)


def compare(what, ours, name, mean, stderr=0):
    apart = abs(ours["mean"] - mean) / hypot(ours["stderr"], stderr)
    print(
        f"{what}: {ours['mean']:.2f} ± {ours['stderr']:.2f}; {name} {mean:.2f} ± {stderr:.2f};"
        f" {apart:.1f} standard errors apart"
    )
    return apart < 3


def agreement(games, seed):
    for ruleset, squares in SHIP_SQUARES.items():
        options = ["--ruleset", ruleset, "--games", games, "--seed", seed]
        at_random, density = figures(COMMAND, "test", "random", "density", *options)["bots"]
        arena = figures(*ARENA, "--level", "density", *options)
        # The last of k marked squares in a shuffle of 100 comes, on average, at 101 k / (k + 1).
        yield compare(f"{ruleset} random", at_random, "arithmetic", 101 * squares / (squares + 1))
        yield compare(f"{ruleset} density", density, "arena", arena["mean"], arena["stderr"])


def speed(games):
    # Every process that it starts is held to the same core.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as folder:
        for language in ("python", "javascript"):
            subprocess.run(
                [COMMAND, "new", "--language", language], cwd=folder, capture_output=True, check=True
            )
        for bot in ("random", "density", "bot.py", "exec:node bot.js"):
            start = time.monotonic()
            figures(COMMAND, "test", bot, "--games", games, "--jobs", 1, folder=folder)
            print(f"{bot}: {games / (time.monotonic() - start) * 60:,.0f} games a minute on one core")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=["agreement", "speed"])
    asked = parser.parse_args()
    verdicts = [] if asked.only == "speed" else list(agreement(asked.games, asked.seed))
    if asked.only != "agreement":
        speed(asked.games)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
