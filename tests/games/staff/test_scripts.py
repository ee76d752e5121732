"""What the staff API adds to the admin's actions: repeats, dry runs and lists."""

import re
from collections import Counter
from functools import partial

import orjson
from django.apps import apps
from django.db import connection

from tests.games.staff.staff import deeds
from tests.games.test_permissions import form_for, rows, world  # noqa: F401
from tests.games.test_staff_api_permissions import body_for, twin_of
from tests.support.players import errors, firing, ok, problem
from tests.support.races import at_once


def test_a_script_that_sends_everything_twice_does_each_thing_once(script, ada, bob):
    def twice(path, **body):
        """The two race each other."""
        send = partial(script.do, path, f"{path} {body}"[:200], **body)
        first, second = map(ok, at_once(send, send))
        assert first | {"password_link": None} == second | {"password_link": None}
        return first

    ok(ada.post("/reports", {"username": "bob", "reason": "abuse"}))
    names = [twice("/accounts", username=f"sailor{number}")["account"]["username"] for number in range(20)]
    games = twice("/games", pairs=list(zip(names[::2], names[1::2], strict=True)), rated=True)["games"]
    game = f"/games/{games[0]['id']}"
    assert twice(f"{game}/pause", note="A complaint")["game"]["paused"]
    assert not twice(f"{game}/resume")["game"]["paused"]
    twice(f"{game}/award", winner=0)
    assert twice(f"{game}/correct", winner=1)["game"]["result"]["winner"] == 1
    [report] = ok(script.get("/reports", status="open"))["results"]
    assert twice(f"/reports/{report['id']}/act_on")["report"]["status"] == "acted_on"

    page, entries = {"next": "/audit?limit=10"}, []
    while page["next"]:
        page = ok(script.get(page["next"]))
        entries += [each for each in page["results"] if each["action"] != "make_token"]
    once = dict.fromkeys(["pause", "resume", "award", "correct", "act_on"], 1)
    assert Counter(each["action"] for each in entries) == {"add_account": 20, "arrange": 10, **once}
    assert {(each["staff"]["username"], each["token"]["name"]) for each in entries} == {("mod", "A script")}
    assert len(ok(script.get("/games", q="sailor"))["results"]) == 10


def test_a_key_is_for_one_request_of_one_token_and_a_refusal_does_not_use_it(mod, script, ada, bob):
    path = f"/games/{firing(ada, bob)}"
    assert problem(script.do(f"{path}/resume", "key")) == (409, "wrong_phase")
    ok(script.do(f"{path}/extend", "key", seconds=5, dry_run=True))
    ok(script.do(f"{path}/extend", "key", seconds=5))
    assert problem(script.do(f"{path}/extend", "key", seconds=6)) == (422, "idempotency_mismatch")
    ok(mod.script().do(f"{path}/extend", "key", seconds=5))
    for _ in range(2):
        assert ok(script.do("/accounts/ada/delete_account", "gone"))["account"]["username"] is None
    assert deeds() == ["extend", "extend", "delete_account"]


def everything():
    with connection.cursor() as cursor:
        tables = [model._meta.db_table for model in apps.get_models(include_auto_created=True)]
        each = [f"(SELECT array_agg(t::text ORDER BY t::text) FROM {table} t)" for table in tables]
        cursor.execute(f"SELECT {', '.join(each)}")
        return dict(zip(tables, cursor.fetchone(), strict=True))


def test_a_dry_run_of_any_action_changes_no_row_and_wakes_nobody(world, root, monkeypatch):  # noqa: F811
    (_, ids), script, committed = world, root.script(), []
    before, tried = everything(), 0
    # Every wake-up and job waits for one.
    monkeypatch.setattr(connection, "commit", lambda: committed.append(True))
    for admin_method, admin_path, _ in rows():
        if (
            admin_method == "POST"
            and admin_path.startswith("/admin")
            and (twin := twin_of("POST", admin_path))
        ):
            address, method, view, subject = twin
            path = "/" + re.sub("<.*>", str(ids.get(subject, subject)), address)
            body = orjson.loads(body_for(view, method, form_for(admin_path, ids))) | {"dry_run": True}
            reply = ok(script.request(method, path, body), 200)
            assert (reply["dry_run"], bool(reply["effect"]), reply.get("password_link")) == (True, True, None)
            tried += 1
    assert (everything(), committed) == (before, [])
    assert tried > 25


def test_a_dry_run_shows_the_outcome_or_the_refusal(script, ada, bob):
    game = firing(ada, bob)
    assert ok(script.do(f"/games/{game}/award", winner=1, dry_run=True))["game"]["result"]["winner"] == 1
    assert "loses 1 live game" in ok(script.do("/accounts/ada/suspend", dry_run=True))["effect"]
    assert problem(script.do(f"/games/{game}/annul", dry_run=True)) == (409, "wrong_phase")
    ok(ada.fire(game, "A1"))


def test_bad_input_is_named_and_changes_nothing(script, ada, bob):
    path = f"/games/{firing(ada, bob)}"
    for reason in ("", " ", "a\0b", "x" * 501, None, 5):
        assert errors(script.do(f"{path}/abort", reason=reason))[0][0] == "reason"
    assert errors(script.do(f"{path}/abort", dryrun=True))[0][0] == "dryrun"
    assert errors(script.get("/games", state="A1"))[0][0] == "state"
    assert errors(script.get("/audit", **{"from": "yesterday"}))[0][0] == "from"
    for missing in ("/games/none/abort", "/accounts/none/suspend", "/apps/none/turn_off", f"{path}/reveal"):
        assert problem(script.do(missing)) == (404, "not_found")
    assert deeds() == []


def test_the_site_changes_only_in_what_is_sent(root):
    script = root.script()
    ok(script.patch("/site", {"reason": "Tonight", "announcement": "Restart at noon"}))
    for _ in range(2):
        ok(script.patch("/site", {"reason": "Tonight", "maintenance": "on"}))
    site = ok(script.get("/site"))
    assert (site["announcement"], site["maintenance"], site["guests"]) == ("Restart at noon", "on", "on")
    assert deeds() == ["change_site"] * 2
