"""The guide and the reference, held to the code. The guide's bot has a test of its own."""

import re
from typing import get_args

import pytest
import seabattle_client
from playwright.sync_api import sync_playwright
from seabattle_client import Bot, Client, errors

from core.problems import CODES
from games.play.log import GAME_EVENTS
from tests.client.examples import (
    API,
    BUILDING,
    GUIDES,
    REFERENCE,
    TESTED_APART,
    WORKBENCH,
    examples,
    shell,
    was_played_out,
)
from tests.client.gateway import answer, cut_stream_within
from tests.support.tools import chromium, program


def test_every_example_is_of_a_kind_that_a_test_runs():
    others = {example.language for example in examples(*GUIDES) if example.section not in TESTED_APART}
    assert others == {"sh", "js"}
    assert {example.language for example in examples(REFERENCE)} == {"python", "text"}


def test_the_curl_examples_run_in_order_and_print_what_their_comments_say(web, computer, tmp_path):
    for name in ("curl", "jq", "sha256sum"):
        program(name)
    blocks = [
        each for each in examples(*GUIDES) if each.language == "sh" and each.section not in TESTED_APART
    ]
    script = "".join(block.at(web.url) for block in blocks)
    *lines, verdict = shell(script, tmp_path).splitlines()
    promised = re.findall(r"^# (.*)", script, re.MULTILINE)
    assert lines[-len(promised) :] == promised
    assert re.fullmatch(r"OK \S+: .*grace.* \(sunk\), \d+ shots", verdict)


def test_the_python_examples_run(web, computer, capsys):
    for example in examples(REFERENCE):
        if example.language == "python":
            exec(example.at(web.url), {})
    printed = r"B7 \w+\n.*already fired.*\n.*'game_ended'\]\ncustom \[.+,.+,.+\]\n.*reason='sunk'"
    assert re.search(printed, capsys.readouterr().out)


def test_the_browser_example_plays_from_another_origin_through_a_broken_stream(web, computer, gateway):
    (example,) = [example for example in examples(*GUIDES) if example.language == "js"]
    gateway.upstream = web.url
    gateway.on("GET /page", answer(200, "<title>An app</title>", Content_Type="text/html"))
    gateway.on("GET /api/v1/games/", cut_stream_within(12))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        page.goto(f"http://localhost:{gateway.server_port}/page")
        code = example.at(gateway.url).replace("console.log(", "report.push(")
        report = page.evaluate(f"async () => {{ const report = []; {code}; return report.join(' '); }}")
    assert was_played_out(web, report)
    assert gateway.count("GET /api/v1/games/") == 2


def test_the_sockets_example_plays_a_whole_game(web, computer, tmp_path):
    (example,) = examples(BUILDING / "socket.md")
    (tmp_path / "play.mjs").write_text(example.at(web.url))
    assert was_played_out(web, shell(f"{program('node')} --experimental-websocket play.mjs", tmp_path))


def test_the_guide_and_the_client_know_every_error_code():
    rows = re.findall(r"^\| (\d{3}) \| `(\w+)` \|", API.read_text(), re.MULTILINE)
    assert {code: int(status) for status, code in rows} == {code: each.status for code, each in CODES.items()}
    classes = {kind.code: kind.__name__ for kind in errors.ApiError.__subclasses__()}
    assert classes == {code: code.title().replace("_", "") for code in CODES}


def test_the_guide_lists_what_every_event_carries():
    rows = re.findall(r"^\| `(\w+)` \| (`.*`) \|$", API.read_text(), re.MULTILINE)
    listed = {kind: set(re.findall(r"\w+", carried)) for kind, carried in rows}
    for shape in GAME_EVENTS.shapes:
        (kind,) = get_args(shape.__annotations__["type"])
        assert listed[kind] == shape.__annotations__.keys() - {"type", "at"}


def test_the_reference_has_every_public_name():
    methods = [name for kind in (Client, Bot) for name in dir(kind) if not name.startswith("_")]
    missing = [
        name
        for name in [*seabattle_client.__all__, *methods]
        if not re.search(rf"`{name}\b", REFERENCE.read_text())
    ]
    assert missing == []


@pytest.mark.parametrize("command", ["seabattle-play", "seabattle-verify"])
def test_the_reference_has_every_option(command, tmp_path):
    section = REFERENCE.read_text().split(f"\n## {command}\n")[1].split("\n## ")[0]
    documented, real = (
        set(re.findall(r"--\w+", text)) for text in (section, shell(f"{command} -h", tmp_path))
    )
    assert documented == real - {"--help"}


def test_the_workbenchs_page_has_every_option(workbench):
    helps = [workbench.run(*command, "-h") for command in ([], ["new"], ["test"], ["show"], ["run"])]
    documented, real = (
        set(re.findall(r"--\w[\w-]*", text)) for text in (WORKBENCH.read_text(), "".join(helps))
    )
    assert documented == real - {"--help"}
