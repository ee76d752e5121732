"""A release's own Python client works with this service.

The files in clients/ are never written again. Each is `git archive --format=zip RELEASE:client/src`.
"""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.service import clean_environment

HERE = Path(__file__).parent


@pytest.mark.xdist_group("shared_serve")
@pytest.mark.parametrize("version", ["0.2.0"])
def test_it_plays_a_game_runs_a_bot_and_verifies_both_records(shared_serve, version):
    service, api = shared_serve
    client = HERE / "clients" / f"{version}.zip"
    done = subprocess.run(
        [sys.executable, "-P", HERE / "old_program.py", service.url],
        env=clean_environment() | {"PYTHONPATH": str(client)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    imported, *games = done.stdout.splitlines()
    assert Path(imported).is_relative_to(client)
    assert [api.look(game)["result"]["reason"] for game in games] == ["sunk", "sunk"]
