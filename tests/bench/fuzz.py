"""Schemathesis for 20 minutes against the real `serve`: `python -m tests.bench.fuzz`."""

import json
import subprocess
import sys
from pathlib import Path

from tests.bench.rig import service
from tests.support.contract import with_closed_enums
from tests.support.players import firing, ok, placing, sink_all

# isort: split
from tests.compatibility.test_schema import CONFIG

SECONDS = 1200
NAMES = """
[dictionaries.names]
values = ["anne", "mary"]

[parameters]
"path.username" = { dictionary = "names", probability = 0.7 }
"query.opponent" = { dictionary = "names", probability = 0.5 }
"""


def main():
    with service() as (running, api):
        anne, mary = api.account("anne"), api.account("mary")
        sink_all(ended := firing(anne, mary), anne, mary)
        games = [ended, firing(anne, mary), placing(anne, mary), mary.create(invite="anne")]
        spare = mary.with_token().token
        config = CONFIG.format(token=anne.token, spare=spare, games=json.dumps(games), webhooks="false")
        config = config.replace("[phases.coverage]\nenabled = false", "").replace("[parameters]", NAMES)
        (running.home / "schemathesis.toml").write_text(config)
        (running.home / "schema.json").write_text(json.dumps(with_closed_enums()))
        command = [Path(sys.executable).with_name("schemathesis"), "run", "schema.json", "--url", running.url]
        command += ["--max-time", str(SECONDS), "--continue-on-failure", "--no-color"]
        done = subprocess.run(command, cwd=running.home)
        ok(anne.get("/me"))  # It was signed in to the end.
        logged = [line for line in running.output().splitlines() if '"level":"ERROR"' in line]
        print(f"{len(logged)} errors were logged.", *logged[:20], sep="\n")
    sys.exit(done.returncode or bool(logged))


if __name__ == "__main__":
    main()
