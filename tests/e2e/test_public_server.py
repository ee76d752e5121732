"""The manual's "Run a public server", followed in Chromium, with two web processes and a restart."""

import shlex
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.client.examples import ROOT, examples
from tests.support.admin import confirm, follow, look, sign_in
from tests.support.fault_run import retrying
from tests.support.players import PASSWORD, Api, Player, firing, ok, problem
from tests.support.totp import code_for
from tools.serve.ports import free_port

pytestmark = pytest.mark.xdist_group("public_server")

INVITE_ONLY, RESET, ANNOUNCE, REOPEN = examples(ROOT / "docs/running/public-server.md")


def run(service, example):
    """The last command's output."""
    return [service.manage(*shlex.split(line)[1:]).stdout for line in example.code.splitlines()][-1]


@contextmanager
def second_web_process(service):
    port = free_port()
    command = [*service.program, "web", "--port", str(port)]
    with subprocess.Popen(command, env=service.environment(), cwd=service.home) as process:
        try:
            with Api(f"http://127.0.0.1:{port}") as api:
                retrying(lambda: api.http.get("/readyz"))
                yield api
        finally:
            process.kill()


def set_up_a_second_factor(page):
    key = page.locator("#key").inner_text()
    look(page, "second-factor")
    page.get_by_label("Code:").fill(code_for(key))
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#recovery-codes li")).to_have_count(10)
    look(page, "recovery-codes")
    follow(page, "I have kept them")


def test_the_manual(serve, page):
    service, api = serve(STAFF_SECOND_FACTOR="on", PLACE_SECONDS=600, SHOT_SECONDS=600)
    with second_web_process(service) as other:
        ok(other.post("/guests"))
        code = run(service, INVITE_ONLY).strip()
        for each in (api, other):
            assert problem(each.post("/guests")) == (403, "guests_off")
            assert (
                problem(each.post("/accounts", {"username": "new", "password": PASSWORD}))[1]
                == "sign_ups_closed"
            )
        ada, rude = api.account("ada", invite_code=code), other.account("rude_name", invite_code=code)
        page.goto(f"{service.url}/#/sign-up?invite={code}")
        page.get_by_label("Username").fill("mona")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign up").click()
        page.get_by_role("link", name="mona").first.wait_for()

        service.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
        service.manage("createsuperuser", "--username", "admin", "--noinput")
        sign_in(page, service, "admin")
        set_up_a_second_factor(page)
        follow(page, "Site")
        expect(page.locator("#codes")).to_contain_text("3 of 30")
        look(page, "site")
        for link in ("Accounts", "mona", "Set staff roles"):
            follow(page, link)
        page.get_by_label("Moderator").check()
        confirm(page, "Set staff roles", "A volunteer")
        page.get_by_role("button", name="Log out").click()
        page.get_by_text("Logged out").wait_for()

        game = firing(ada, rude)
        ok(
            ada.post(
                "/reports", {"username": "rude_name", "reason": "name", "text": "Look at it", "game": game}
            )
        )
        sign_in(page, service, "mona")
        set_up_a_second_factor(page)
        look(page, "queue")
        follow(page, "Evidence")
        look(page, "evidence")
        follow(page, "Rename")
        page.get_by_label("New name").fill("sailor")
        confirm(page, "Rename", "An offensive name")
        for link in ("Sea Battle admin", "Acted on"):
            follow(page, link)
        confirm(page, "Close as acted on", "Renamed")
        assert [(each["username"], each["status"]) for each in ok(ada.get("/me/reports"))["results"]] == [
            ("sailor", "acted_on")
        ]

        page.goto(service.url)
        assert run(service, ANNOUNCE).endswith("timed games left: 1\n")
        page.get_by_text("We restart at 18:00 UTC").wait_for()
        site = ok(api.get("/"))["site"]
        for each in (api, other):
            assert ok(each.get("/"))["site"] == site
            assert problem(Player(each.http, ada.token).post("/games")) == (503, "unavailable")
    page.goto("about:blank")
    service.stop()
    service.start()
    assert retrying(lambda: api.get("/"))["site"] == site
    ok(ada.fire(game, "A1"), 201)
    run(service, REOPEN)
    ada.create()
    assert "mona can now" in run(service, RESET)
