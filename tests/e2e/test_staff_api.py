"""A staff token from the command, and the work that real workers do for it."""

import json
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from tests.games.staff.staff import Script
from tests.support.players import ok
from tests.support.receiver import Receiver
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("shared_serve")


def soon():
    return (datetime.now(UTC) + timedelta(seconds=5)).isoformat()


def test_dates_come_and_the_team_hears_of_a_report(shared_serve):
    service, api = shared_serve
    owner, ada, bob, eve = (api.account() for _ in range(4))
    with psycopg.connect(service.database_url) as database:
        promote = "UPDATE accounts_account SET is_staff = true, is_superuser = true WHERE id = %s"
        database.execute(promote, [owner.account["id"]])
    script = Script(api.http, service.manage("staff-token", owner.username).stdout.removesuffix("\n"))
    with Receiver() as receiver:
        hook = ok(script.post("/webhooks", {"url": receiver.url, "events": ["report_made"]}))
        report = ok(ada.post("/reports", {"username": eve.username, "reason": "name"}))["id"]
        ok(script.do(f"/accounts/{eve.username}/suspend", until=soon()))
        [game] = ok(script.do("/games", pairs=[[ada.username, bob.username]], starts_at=soon()))["games"]
        eventually(lambda: eve.get("/me").is_success, "the suspension to end")
        eventually(lambda: bob.get(f"/games/{game['id']}").is_success, "the game to start")
        eventually(lambda: receiver.calls, "the report to be told")
        ok(script.delete(f"/webhooks/{hook['id']}"))
    assert [json.loads(call.body)["report"] for call in receiver.calls] == [report]
    assert f"/admin/games/report/{report}/" in json.loads(receiver.calls[0].body)["text"]
    ok(script.do(f"/games/{game['id']}/abort"))
    ok(script.do(f"/reports/{report}/dismiss"))
    assert api.http.get("/api/staff/docs").is_success
    assert "/api/v1/staff/games" in api.http.get("/api/staff/schema").json()["paths"]
