"""The site's settings, and invite codes."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Account
from games.models import AuditEntry
from tests.games.staff.staff import AUDIT, Staff, text_of
from tests.support import tasks
from tests.support.oauth import hidden_fields
from tests.support.players import PASSWORD, firing, ok, placing, problem
from tests.support.races import at_once
from tests.support.ranked import age_tickets
from tests.support.tournaments import Cup

SITE = "/admin/accounts/sitesettings/1/"
DEFAULTS = {"sign_ups": "open", "guests": "on", "visitors": "on", "announcement": "", "maintenance": "off"}
FORM = {**DEFAULTS, "visitors": "auto"}
CLOSED = (403, "sign_ups_closed")


def run(*arguments):
    call_command(*arguments, stdout=(output := StringIO()))
    return output.getvalue()


def sign_up(caller, username, **more):
    return caller.post("/accounts", {"username": username, "password": PASSWORD, **more})


def test_the_command_changes_what_it_is_given_prints_all_and_is_audited(api, root):
    assert run("site") == "sign_ups: open\nguests: on\nvisitors: on\nannouncement:\nmaintenance: off\n"
    run("site", "--guests", "OFF", "--announcement", " <b>Back</b>\nat 6 ")
    run("site", "--guests", "off")
    assert ok(api.get("/"))["site"] == {**DEFAULTS, "guests": "off", "announcement": "<b>Back</b> at 6"}
    for wrong in (["--guests", "maybe"], ["--guests", "on", "--announcement", "x" * 501]):
        with pytest.raises(CommandError):
            run("site", *wrong)
    assert "guests: off\nvisitors: on\nannouncement:\n" in run("site", "--announcement", "")
    assert AuditEntry.objects.count() == 2
    assert "a command Change the settings guests: off; announcement: <b>Back</b> at 6" in text_of(
        root.page(AUDIT)
    )


def test_an_operator_changes_it_and_makes_and_withdraws_codes(api, mod):
    operator = Staff(api.account(), "Operator")

    def do(action, **fields):
        return operator.client.post(f"{SITE}{action}/", {"reason": "Term starts", **fields}).status_code

    assert (do("change_site", **FORM), do("change_site", **FORM | {"sign_ups": "invite"})) == (
        409,
        302,
    )
    assert (do("make_invite", uses=0), do("make_invite", uses=30)) == (422, 302)
    number, code, *_ = text_of(operator.page(SITE), "codes").partition("Link")[2].split()
    assert code not in mod.page(SITE) + mod.page(AUDIT)
    ok(sign_up(api, "first", invite_code=code))
    assert do("withdraw_invite", invite=number) == 302
    assert problem(sign_up(api, "second", invite_code=code)) == CLOSED


def test_a_form_that_was_opened_earlier_undoes_no_later_change(api, root):
    form = hidden_fields(root.client.get(f"{SITE}change_site/"))
    run("site", "--maintenance", "on")
    root.client.post(f"{SITE}change_site/", {**form, **FORM, "announcement": "Hello", "reason": "News"})
    assert ok(api.get("/"))["site"] == {**DEFAULTS, "announcement": "Hello", "maintenance": "on"}


def test_closed_sign_ups_admit_nobody_and_accounts_go_on(api, ada):
    guest, code = api.guest(), run("invite").strip()
    run("site", "--sign-ups", "closed")
    assert problem(sign_up(api, "new", invite_code=code)) == problem(sign_up(guest, "new")) == CLOSED
    ada.with_token().create()


def test_a_code_is_used_only_by_an_account_that_is_made_however_it_is_typed(api, ada):
    guest, [code] = api.guest(), run("invite", "--uses", "2").splitlines()
    run("site", "--sign-ups", "invite")
    assert problem(sign_up(api, "new")) == problem(sign_up(guest, "new", invite_code="WRONG")) == CLOSED
    assert problem(sign_up(api, "ada", invite_code=code)) == (409, "username_taken")
    ok(sign_up(guest, "one", invite_code=f" {code[:7]}-{code[7:]} ".lower()))
    ok(sign_up(api, "two", invite_code=f"https://example.org/#/sign-up?invite={code}"))
    assert problem(sign_up(api, "three", invite_code=code)) == CLOSED


def test_a_single_use_code_admits_one_of_those_who_race(api):
    code = run("invite").strip()
    run("site", "--sign-ups", "invite")
    replies = at_once(*(lambda n=n: sign_up(api, f"racer{n}", invite_code=code) for n in range(6)))
    assert (sorted(reply.status_code for reply in replies), Account.objects.count()) == ([201] + [403] * 5, 1)


def test_with_guests_off_those_there_are_play_on(api):
    guest = api.guest()
    run("site", "--guests", "off")
    assert problem(api.post("/guests")) == (403, "guests_off")
    guest.create()


def test_in_maintenance_no_game_starts_by_any_way_and_live_ones_play_out(api, ada, bob, eve, root):
    live, ended, table = firing(ada, bob), placing(ada, bob), eve.create(opponent="player")
    ok(ada.act(ended, "leave"))
    ada.create(options={"timer": "off"})
    cup = Cup(eve, [api.account(), api.account()])
    for player in (ada, bob):
        ok(player.put("/queue"))
    assert run("site", "--maintenance", "on").endswith("timed games left: 1\n")

    for refused in (ada.post("/games"), ada.act(table, "join"), ada.act(ended, "rematch"), eve.put("/queue")):
        assert (problem(refused), refused.headers["Retry-After"]) == ((503, "unavailable"), "15")
    age_tickets("waiting_since", 20)
    tasks.pair()
    assert (ok(ada.get("/queue"))["status"], cup.start().live()) == ("waiting", [])
    ok(ada.fire(live, "A1"), 201)
    assert "Games left: 1 with a timer, and 1 that are slow or have none" in text_of(root.page("/admin/"))

    run("site", "--maintenance", "off")
    tasks.pair()
    assert (ok(ada.get("/queue"))["status"], len(cup.advance().live())) == ("matched", 1)
