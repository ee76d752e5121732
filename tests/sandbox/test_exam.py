"""`check-client` fails each kind of careless client, and says why. Our own clients are in `test_manual`."""

import json
import re
import sys
from io import StringIO
from pathlib import Path

import httpx
import pytest
from django.core.management import CommandError, call_command

from games.sandbox import advice
from tools.sandbox.exam import examiner
from tools.sandbox.exam.examiner import Examiner
from tools.sandbox.exam.sitting import Sitting
from tools.sandbox.exam.situations import SITUATIONS, WHOLE_GAME

pytestmark = pytest.mark.xdist_group("sandbox")

CARELESS = [sys.executable, "-S", str(Path(__file__).with_name("careless.py"))]
# By situation: what the client with that flaw is told that it did, and a word of the advice.
TOLD = {
    "whole_game": ("got `wrong_phase`", "Declare ready"),
    "lost_reply": ("got `(already_fired|not_your_turn)`", "`number`"),
    "unavailable": ("exited with 1, and the game was not over", "A 503 passes"),
    "rate_limited": ("told to wait 2 s", "`Retry-After`"),
    "slow": ("exited with 1, and the game was not over", "can come late"),
    "cut_stream": ("exited with 1, and the game was not over", "`after`"),
    "server_restart": ("exited with 1, and the game was not over", "keep trying"),
    "client_restart": ("got `already_fired`", "`waters`"),
    "opponent_leaves": ("exited with 1 when the game had ended", "`game_ended`"),
    "opponent_times_out": ("exited with 0, and the game was not over", "`timed_out`"),
    "unknown_event": ("exited with 1, and the game was not over", "Skip an event"),
    "unknown_field": ("exited with 1, and the game was not over", "Ignore fields"),
    "wrong_clock": ("left the game", "`server_time`"),
}


def check_client(sandbox, *arguments):
    """Its exit status, and what it printed."""
    said, status = StringIO(), 0
    try:
        call_command("check_client", "--url", sandbox.url, *arguments, stdout=said)
    except SystemExit as exited:
        status = exited.code
    return status, said.getvalue()


@pytest.mark.parametrize("name", [situation.name for situation in SITUATIONS])
def test_a_careless_client_fails_with_the_right_advice(sandbox, name):
    status, said = check_client(sandbox, "--json", "--only", name, "--", *CARELESS, name)
    [verdict] = json.loads(said)["situations"]
    assert (status, json.loads(said)["passed"], verdict["result"]) == (1, False, "fail")
    assert re.search(TOLD[name][0], verdict["wrong"]), verdict
    assert TOLD[name][1] in verdict["advice"]


def test_a_typo_gets_the_advice_for_its_refusal(sandbox):
    said = check_client(sandbox, "--json", "--only=wrong_clock", "--", *CARELESS, "typo")[1]
    [verdict] = json.loads(said)["situations"]
    assert "Did you mean" in verdict["wrong"]
    assert (verdict["advice"], f"/{verdict['page']}") == tuple(advice.advice_on("invalid").values())


def test_a_game_that_ends_well_still_fails_for_no_number_or_no_pause():
    def at(seconds, **entry):
        return {"at": f"2026-01-01T00:00:{seconds:06.3f}Z", "request": 1, **entry}

    shot = {"method": "POST", "path": "/api/v1/games/a/shots", "body": {"square": "A1", "number": 1}}
    checks = {situation.name: situation.check for situation in SITUATIONS}
    for name, careful, careless in [
        ("lost_reply", [at(0, **shot)], [at(0, **shot | {"body": {"square": "A1"}})]),
        ("unavailable", [at(0, status=503), at(0.2, **shot)], [at(0, status=503), at(0.01, **shot)]),
        ("server_restart", [at(0, fault="outage")] * 30, [at(0, fault="outage")] * 300),
    ]:
        assert checks[name](careful) is None
        assert re.search("no (`number`|pause)", checks[name](careless))


def test_a_flaw_fails_only_its_own_situation(sandbox):
    only = ["--only=unknown_event", "--only=opponent_leaves"]
    status, said = check_client(sandbox, *only, "--", *CARELESS, "unknown_event")
    assert re.findall(r"^(\w+) +(\w+)  ", said, re.MULTILINE) == [
        ("pass", "opponent_leaves"),
        ("FAIL", "unknown_event"),
    ]
    assert "| What is weather_changed?" in said
    assert "See docs/building/api.md#" in said
    assert (status, said.splitlines()[-1]) == (1, "Passed 1 of 2.")


def test_a_program_that_cannot_play_is_spared_the_rest_and_is_not_blamed_for_trouble_it_never_met(sandbox):
    first, *rest = json.loads(check_client(sandbox, "--json", "--", "true")[1])["situations"]
    assert (first["result"], {each["result"] for each in rest}) == ("fail", {"not_tried"})
    [verdict] = json.loads(check_client(sandbox, "--json", "--only=slow", "--", "true")[1])["situations"]
    assert verdict["advice"] == WHOLE_GAME.advice


@pytest.mark.parametrize(
    ("scenario", "wrong"), [("my_turn", "It did not fire"), ("won", "It was still running")]
)
def test_a_program_that_hangs_is_stopped(sandbox, scenario, wrong, monkeypatch):
    monkeypatch.setattr(examiner, "EXIT_SECONDS", 0)
    with httpx.Client(base_url=sandbox.url, timeout=60) as http:
        sitting = Sitting(http, scenario)
        verdict = Examiner(sitting, WHOLE_GAME, patience=0.1).judge(["sleep", "600"])
    assert verdict["wrong"].startswith(wrong)
    assert sitting.program.status == -9


def test_what_cannot_be_examined_exits_with_2(sandbox, web):
    for arguments, cause in [
        (["--", "python bot.py"], "without quotes"),
        (["--url", web.url, "true"], "not a sandbox"),
    ]:
        with pytest.raises(CommandError, match=cause) as raised:
            check_client(sandbox, *arguments)
        assert raised.value.returncode == 2


def test_every_page_that_advice_names_is_in_the_manual(sandbox):
    pages = {f"/{situation.page}" for situation in SITUATIONS} | {
        page for _, page in advice._BY_CODE.values()
    }
    for page in pages | {advice.advice_on("anything_else")["page"]}:
        path, _, anchor = page.partition("#")
        shown = sandbox.http.get(path)
        assert shown.status_code == 200, page
        assert not anchor or f'id="{anchor}"' in shown.text, page
