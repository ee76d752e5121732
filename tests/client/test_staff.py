"""The staff client, and the manual's three scripts."""

import os
import re
import sys
from datetime import UTC, date, datetime

import pytest
from seabattle_client import Client, errors
from seabattle_client.staff import StaffClient

from tests.client.examples import ROOT, examples, shell
from tests.client.gateway import lose_reply
from tests.games.staff.staff import Staff, deeds, in_days
from tests.support.contract import operations
from tests.support.players import PASSWORD, firing, ok
from tests.support.tools import program

PAGE = ROOT / "docs/running/staff-api.md"


@pytest.fixture
def token(web):
    return Staff(web.api.account("mona"), "Moderator", "Operator").script().token


@pytest.fixture
def staff(web, gateway, token):
    gateway.upstream = web.url
    with StaffClient(gateway.url, token) as client:
        yield client


@pytest.fixture
def run(web, token, tmp_path):
    """Runs the script whose first line is a comment with this file's name."""

    def run(name, arguments=""):
        [script] = [each for each in examples(PAGE) if name in each.code.partition("\n")[0]]
        (tmp_path / name).write_text(script.at(web.url))
        runner = sys.executable if name.endswith(".py") else "sh"
        return shell(f"{runner} {name} {arguments}", tmp_path, os.environ | {"STAFF_TOKEN": token})

    return run


def test_the_league_script_can_be_run_twice(web, run, tmp_path):
    ada = web.api.account("ada")
    (tmp_path / "round.csv").write_bytes(b"\xef\xbb\xbfada, anne\r\n\r\ngrace,mary\r\n")
    arguments = f"round.csv {in_days(2):%Y-%m-%dT%H:%M}+01:00"
    first = run("league.py", arguments).splitlines()
    with Client(web.url) as anne:
        anne.sign_in(anne.reset_password(first[1].split()[1], PASSWORD), PASSWORD)
        [upcoming] = anne.me().upcoming_games
    second = run("league.py", arguments).splitlines()
    assert second[:2] == ["ada has an account", "anne has set a password"]
    assert first[-2:] == second[-2:]
    assert first[-2] == f"{upcoming.id} {ada.username} anne"
    assert deeds() == ["add_account"] * 3 + ["arrange"] * 2


def test_the_holding_script_pauses_what_was_reported(web, run):
    ada, bob = web.api.account("ada"), web.api.account("bob")
    game, other = firing(ada, bob), firing(ada, bob)
    ok(ada.post("/reports", {"username": "bob", "reason": "cheating", "game": game}))
    ok(bob.post("/reports", {"username": "ada", "reason": "cheating"}))
    assert (run("hold.py", "--dry-run"), ada.look(game)["paused"]) == (f"{game} bob\n", False)
    assert run("hold.py") == f"{game} bob\n"
    assert [ada.look(each)["paused"] for each in (game, other)] == [True, False]


def test_the_suspending_script_says_what_came_of_each_name(web, run, tmp_path):
    for name in ("curl", "jq"):
        program(name)
    ada, day = web.api.account("ada"), in_days(7).date()
    (tmp_path / "names.txt").write_bytes(b"nobody\r\n\r\nada")
    for _ in range(2):
        assert run("suspend.sh", f"{day} < names.txt").splitlines() == [
            "nobody: There is no such account that you can see.",
            "ada: It has no live game to lose, and is shut out.",
        ]
    with (
        Client(web.url, ada.token) as client,
        pytest.raises(errors.Suspended, match="Abusive names") as refusal,
    ):
        client.me()
    assert refusal.value.until == datetime(day.year, day.month, day.day, tzinfo=UTC)


def test_an_action_whose_reply_is_lost_is_sent_again_and_counts_once(web, staff, gateway):
    game = firing(web.api.account("ada"), web.api.account("bob"))
    gateway.on("POST /api/v1/staff/games/", lose_reply)
    assert staff.on_game(game, "extend", seconds=60, reason="A fire drill").game.deadline
    assert (gateway.count("POST /api/v1/staff/games/"), deeds()) == (2, ["extend"])


def test_each_kind_of_reply_is_read(web, staff):
    ada, bob = web.api.account("ada"), web.api.account("bob")
    [game] = staff.arrange([("ada", "bob")], rated=True, reason="A league", key="Runde für März ").games
    staff.on_game(game.id, "award", winner=0, reason="A slip")
    staff.on_game(game.id, "correct", winner=None, reason="It was a slip")
    [listed] = staff.games("ada v bob", ranked=True, since=date(2020, 1, 1))
    assert (listed.result.winner, listed.result.corrected_from.winner) == (None, 0)
    assert list(staff.games(until=date(2020, 1, 1))) == []

    [later] = staff.arrange([("bob", "ada")], starts_at=in_days(1), reason="A league").games
    assert list(staff.arranged_games()) == [later]
    staff.act(f"arranged-games/{later.id}/call_off", reason="Rain")
    made = ok(ada.post("/reports", {"username": bob.username, "reason": "name"}))["id"]
    assert staff.on_report(made, "dismiss", reason="Fine").report == staff.report(made)
    staff.on_account("bob", "rename", username="robert", reason="Asked")
    staff.on_account("robert", "suspend", until=in_days(1).date(), reason="Rude")
    assert [each.username for each in staff.accounts(standing="suspended")] == ["robert"]
    assert staff.account("ada").ratings["classic"].rating == 1500
    assert staff.change_site(guests="off", reason="Spam").site == staff.site()
    assert next(staff.audit()).detail == "guests: off"
    assert staff.webhooks() == []


def test_the_page_has_every_action_and_every_method():
    text = PAGE.read_text()
    words = [path.rpartition("/")[2] for method, path in operations(for_staff=True) if "webhooks" not in path]
    assert [word for word in words if "{" not in word and not re.search(rf"[/`]{word}`", text)] == []
    own = [name for name in vars(StaffClient) if not name.startswith("_")]
    assert [name for name in own if f"`{name}" not in text] == []
