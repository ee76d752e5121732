"""Running the scripts in client-js/test."""

import os
import subprocess
from pathlib import Path

from tests.support.tools import program

PACKAGE = Path(__file__).parents[2] / "client-js"


def node(script: str, *arguments: str) -> list[str]:
    # Node 20 has no WebSocket without the flag.
    return [program("node"), "--experimental-websocket", str(PACKAGE / "test" / script), *arguments]


def environment(url: str) -> dict[str, str]:
    return {**os.environ, "SEABATTLE_URL": url}


def run(command: list[str], *, url: str = "", folder: Path = PACKAGE) -> str:
    """Its output. A script that left a timer or a connection behind would not end, and so fails too."""
    done = subprocess.run(
        command, cwd=folder, env=environment(url), capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
