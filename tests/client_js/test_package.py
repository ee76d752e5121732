"""The JavaScript client, against the real web process."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.client_js.node import PACKAGE, environment, node, run
from tests.support.oauth import APP, REDIRECT, Flow, answer_device, hidden_fields
from tests.support.players import ok
from tests.support.tools import node_modules, program
from tests.support.web import WebThread


@pytest.mark.parametrize("script", ["calls.js", "live.js", "faults.js"])
def test_in_node(web: WebThread, script: str) -> None:
    assert re.search(r"\bpass [1-9]", run(node(script), url=web.url))


def test_an_app_signs_in_by_redirect_and_by_code(web: WebThread) -> None:
    app = ok(web.api.account("ada").post("/apps", APP | {"device_grant": True}))
    browser = Flow(web.api, app["client_id"]).http
    command, pipe = node("oauth.js", app["client_id"], REDIRECT), subprocess.PIPE
    with subprocess.Popen(command, env=environment(web.url), stdin=pipe, stdout=pipe, text=True) as script:
        for answer in ({}, {"allow": "true"}):
            page = browser.get(script.stdout.readline().strip())
            came_back = browser.post(page.url, data=hidden_fields(page) | answer).headers["Location"]
            print(came_back, file=script.stdin, flush=True)
        assert script.stdout.readline() == "ada waiting\n"
        answer_device(browser, script.stdout.readline().strip(), allow="true")
        assert script.communicate()[0] == "ada\n"


def test_the_packed_package_plays_a_game_under_strict_types(web: WebThread, tmp_path: Path) -> None:
    npm, tsc = program("npm"), node_modules(PACKAGE) / ".bin/tsc"
    run([npm, "pack", "--pack-destination", str(tmp_path)])
    [packed] = tmp_path.glob("*.tgz")
    run([npm, "install", "--offline", "--no-audit", "--prefix", ".", packed.name], folder=tmp_path)
    assert [path.name for path in tmp_path.glob("node_modules/[!.]*")] == ["seabattle-client"]

    source = (PACKAGE / "test/packed.mts").read_text()
    (tmp_path / "play.mts").write_text(source.replace("http://127.0.0.1:8000", web.url))
    flags = ["--strict", "--skipDefaultLibCheck", "--module", "nodenext", "--target", "es2022"]
    run([str(tsc), *flags, "play.mts"], folder=tmp_path)
    status, heard_every_shot, game = run([program("node"), "play.mjs"], folder=tmp_path).split()
    assert (status, heard_every_shot) == ("finished", "true")
    assert web.api.look(game)["result"]["reason"] == "sunk"
