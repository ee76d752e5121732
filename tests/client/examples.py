"""The examples in the guide and the reference."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
BUILDING = ROOT / "docs/building"
GUIDES = [BUILDING / name for name in ("README.md", "clients.md", "api.md")]
API, REFERENCE = GUIDES[-1], ROOT / "docs/building/python-client.md"
WORKBENCH = ROOT / "docs/building/workbench.md"
BOT, JAVASCRIPT, LIBRARY = "A bot in five minutes", "The same in JavaScript", "From a program of your own"
TESTED_APART = (BOT, JAVASCRIPT, LIBRARY)


class Example(NamedTuple):
    section: str
    language: str
    code: str

    def at(self, url):
        return self.code.replace("http://127.0.0.1:8000", url)


def examples(*pages):
    return [
        Example(section.partition("\n")[0], language, code)
        for page in pages
        for section in page.read_text().split("\n## ")
        for language, code in re.findall(r"^```(\w*)\n(.*?)^```", section, re.DOTALL | re.MULTILINE)
    ]


def in_section(name):
    return [example for example in examples(*GUIDES) if example.section == name]


def was_played_out(web, report):
    outcome, game = report.split()
    result = web.api.look(game)["result"]
    return (result["reason"], result["winner"]) == ("sunk", 0 if outcome == "won" else 1)


def shell(script, folder, env=None):
    """Gives the output, and fails if any command does."""
    env = env or {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
