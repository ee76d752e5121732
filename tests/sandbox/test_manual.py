"""Follows "Test your client", in which our own clients take the exam."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from games.sandbox.faults import Fault
from games.sandbox.scenarios import SCENARIOS
from tests.client.examples import BUILDING, examples, shell
from tests.client_js.node import PACKAGE
from tests.support.sandbox import COMMAND
from tests.support.service import clean_environment
from tests.support.tools import program
from tools.sandbox.exam.situations import SITUATIONS

pytestmark = pytest.mark.xdist_group("sandbox")

PAGE = BUILDING / "testing.md"
ALL_PASSED = f"Passed {len(SITUATIONS)} of {len(SITUATIONS)}."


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


@pytest.fixture
def with_the_package(tmp_path):
    program("node")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/seabattle-client").symlink_to(PACKAGE)
    return tmp_path


def test_the_python_client_passes_the_exam_in_a_sandbox_of_its_own(tmp_path):
    (tmp_path / "player.py").write_text(blocks("The exam", "python")[0].code)
    assert run("seabattle check-client -- python player.py", tmp_path).splitlines()[-1] == ALL_PASSED


def test_the_javascript_client_passes_the_exam_on_its_socket(sandbox, with_the_package):
    (with_the_package / "player.mjs").write_text(blocks("The exam", "js")[0].code)
    command = f"seabattle check-client --url {sandbox.url} -- node --experimental-websocket player.mjs"
    assert run(command, with_the_package).splitlines()[-1] == ALL_PASSED


def test_the_javascript_helper_starts_and_stops_a_sandbox(with_the_package):
    (with_the_package / "game.test.mjs").write_text(blocks("In your own tests", "js")[0].code)
    assert re.search(
        r"\bpass 1\b", run("node --test", with_the_package, SEABATTLE_COMMAND=shlex.join(COMMAND))
    )
    failed = run("node game.test.mjs 2>&1 || true", with_the_package, SEABATTLE_COMMAND="no-such-program")
    assert re.search(r"did not start.*SEABATTLE_COMMAND.*no-such-program", failed, re.DOTALL)


def test_pytest_finds_the_fixture(sandbox, tmp_path):
    (tmp_path / "test_game.py").write_text(blocks("In your own tests", "python")[0].code)
    others = " ".join(f"-p no:{name}" for name in ("django", "schemathesis", "xdist", "playwright", "anyio"))
    assert "2 passed" in run(f"pytest -q {others}", tmp_path, SEABATTLE_SANDBOX_URL=sandbox.url)
