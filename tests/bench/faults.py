"""The long fault run: `python -m tests.bench.faults`. Every fault outlasts the shot timer."""

from tests.bench.rig import service
from tests.support import fault_run

if __name__ == "__main__":
    with service(**fault_run.SETTINGS) as (running, api):
        print(fault_run.run(running, api, games=20, rounds=2, lasting=lambda _: fault_run.SHOT_SECONDS + 3))
