"""10,000 live games with a shot every 20 s, on two web processes: `python -m tests.bench.live_games`.

Each has half the games, from a `bench` of its own, so no process needs much over 10,000 open files.
"""

import argparse
import json
import subprocess
import sys
import time
from urllib.parse import urlsplit

from tests.bench.rig import service
from tests.support.fault_run import SecondWeb
from tests.support.service import ROLES

# isort: split
from config.bench.load import Usage
from games.models import Game

MOST_MS = 250


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--think", default="20")
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    with service() as (running, _), SecondWeb(running) as second:
        second.until_ready()
        usage = Usage({role: running.pid(role) for role in ROLES}), Usage({"web": second.process.pid})
        plan = f"--json --games {options.games // 2} --think {options.think} --seconds {options.seconds}"
        benches = [
            subprocess.Popen(
                [*running.program, "bench", "--url", f"127.0.0.1:{port}", *plan.split()],
                env=running.environment(),
                cwd=running.home,
                stdout=subprocess.PIPE,
            )
            for port in (urlsplit(running.url).port, second.port)
        ]
        try:
            while all(bench.poll() is None for bench in benches):
                before = [part.cpu_seconds() for part in usage]
                time.sleep(30)
                cores = [
                    {
                        name: round((seconds - earlier[name]) / 30, 2)
                        for name, seconds in part.cpu_seconds().items()
                    }
                    for part, earlier in zip(usage, before, strict=True)
                ]
                live = Game.objects.filter(status="firing").count()
                print(live, "live; cores:", *cores, "MB:", *(part.megabytes() for part in usage), flush=True)
            reports = [json.loads(bench.communicate()[0]) for bench in benches]
        finally:
            for bench in benches:
                bench.kill()
    print(*reports, sep="\n")
    if any(report["errors"] or report["p99_ms"] > MOST_MS for report in reports):
        sys.exit(f"There were errors or time-outs, or the 99th percentile was over {MOST_MS} ms.")


if __name__ == "__main__":
    main()
