"""Follows "Test your client", in which our own clients take the exam."""

import os
import re
import sys
from pathlib import Path

import pytest

from games.sandbox.faults import Fault
from games.sandbox.scenarios import SCENARIOS
from tests.client.examples import BUILDING, examples, shell
from tests.support.service import clean_environment
from tools.sandbox.exam.situations import SITUATIONS

pytestmark = pytest.mark.xdist_group("sandbox")

PAGE = BUILDING / "testing.md"


def blocks(section, language):
    return [each for each in examples(PAGE) if each.language == language and section in (None, each.section)]


def run(script, folder, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return shell(script, folder, clean_environment() | {"PATH": path, **variables})


def test_it_names_every_scenario_fault_and_situation():
    named = set(re.findall(r"`(\w+)`", PAGE.read_text()))
    assert {*SCENARIOS, *Fault, *(situation.name for situation in SITUATIONS)} <= named


def test_the_curl_examples_print_what_their_comments_say(sandbox, tmp_path):
    script = "".join(block.at(sandbox.url) for block in blocks(None, "sh"))
    assert run(script, tmp_path).splitlines() == re.findall(r"^# (.*)", script, re.MULTILINE)


def test_the_python_client_passes_the_exam_in_a_sandbox_of_its_own(tmp_path):
    (tmp_path / "player.py").write_text(blocks("The exam", "python")[0].code)
    said = run("seabattle check-client -- python player.py", tmp_path)
    assert said.splitlines()[-1] == f"Passed {len(SITUATIONS)} of {len(SITUATIONS)}."


def test_pytest_finds_the_fixture(sandbox, tmp_path):
    (tmp_path / "test_game.py").write_text(blocks("In your own tests", "python")[0].code)
    others = " ".join(f"-p no:{name}" for name in ("django", "schemathesis", "xdist", "playwright", "anyio"))
    assert "2 passed" in run(f"pytest -q {others}", tmp_path, SEABATTLE_SANDBOX_URL=sandbox.url)
