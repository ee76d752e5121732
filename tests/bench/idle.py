"""The CPU and memory of a service that nobody uses: `python -m tests.bench.idle`."""

import time
from collections import defaultdict

import psutil

from tests.bench.rig import service, spread, usage_of
from tests.support.service import ROLES, eventually

# isort: split
from games.skill.measuring import unmeasured
from tools.bench.load import Usage

RUNS = 3
SECONDS = 30


def measure(running, api):
    everything, serve = Usage({"all": running.pid("serve")}), psutil.Process(running.pid("serve"))

    def memory(when):
        yield f"beat and the workers {when}, MB", usage_of(running, ROLES).megabytes()["workers"]
        yield f"`serve` itself {when}, MB", serve.memory_full_info().pss / 1e6
        yield f"everything {when}, MB", everything.megabytes()["workers"]

    time.sleep(5)  # The analysis worker may still be starting.
    before = sum(everything.cpu_seconds().values())
    time.sleep(SECONDS)
    yield "% of a core", (sum(everything.cpu_seconds().values()) - before) * 100 / SECONDS
    yield from memory("at first")
    player = api.guest()
    for ruleset in ("classic", "ten_ship"):
        player.play_out(player.create(ruleset=ruleset, options={"computer": "hard"}))
    eventually(lambda: not unmeasured().exists(), "skill to be measured")
    yield from memory("after two games against Hard")


def main():
    figures = defaultdict(list)
    for _ in range(RUNS):
        with service() as (running, api):
            for name, figure in measure(running, api):
                figures[name].append(figure)
    for name, values in figures.items():
        print(f"{name}: {spread(values)}")


if __name__ == "__main__":
    main()
