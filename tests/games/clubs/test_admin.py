"""What staff can do to a club."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import Account, Club
from tests.games.staff.staff import AUDIT, Staff, audit, in_days, page_of, text_of
from tests.support.clubs import Class, signed_in
from tests.support.players import PASSWORD, ok, problem

CLUBS = "/admin/accounts/club/"


@pytest.fixture
def mod(api):
    return Staff(api.account("mod"), "Moderator")


def do(staff, deed, club, **fields):
    return staff.client.post(f"{CLUBS}{club.id}/{deed}/", {"reason": "Asked for", **fields}).status_code


def test_staff_find_a_private_club_see_who_made_an_account_and_rename_it(mod, ada, bob):
    club, _ = Class(ada, ["<b>Zoë</b>"], description="Rude"), Class(bob, name="Otters")
    zoe = club.cards[0]["username"]
    assert [mod.found(CLUBS, q=text) for text in ("4B", club.id, "ada", zoe)] == [[club.id]] * 4
    page = mod.page(f"{CLUBS}{club.id}/")
    assert f"{zoe} <b>Zoë</b> managed ada" in text_of(page, "members")
    assert [text for text in ("<b>Zoë", club.made["code"]) if text in page] == []

    assert do(mod, "rename_club", club, name=" Class  4c", clear_description="on") == 302
    assert ok(ada.get(club.path)) == {**club.made, "name": "Class 4c", "description": "", "members": 2}
    assert audit() == [("mod", "rename_club", "Asked for")]
    assert f"Rename the club Class 4c ({club.id})" in text_of(mod.page(AUDIT))


def test_only_staff_reopen_what_they_closed_and_only_in_time(api, mod, ada):
    club = Class(ada)
    zoe, code = club.pupils()[0], club.cards[0]["sign_in_code"]
    assert [do(mod, deed, club) for deed in ("reopen_club", "close_club", "close_club")] == [409, 302, 409]
    assert (zoe.get("/me").status_code, mod.found(CLUBS, status="closed")) == (401, [club.id])
    assert problem(ada.post(f"{club.path}/restore")) == (403, "staff_only")
    assert do(mod, "reopen_club", club) == 302
    assert signed_in(api.http, code).username == zoe.username

    ok(ada.delete(club.path))
    Club.objects.update(closed_at=timezone.now() - timedelta(days=31))
    assert do(mod, "reopen_club", club) == 409


def test_a_club_that_lost_its_leader_gets_another_but_not_the_moderator(mod, ada, bob):
    club = Class(ada)
    ok(ada.request("DELETE", "/me", {"password": PASSWORD}))
    assert do(mod, "reopen_club", club) == 409
    names = ["nobody", club.cards[0]["username"], "mod", "Bob", "bob"]
    assert [do(mod, "appoint_leader", club, leader=name) for name in names] == [422, 422, 403, 302, 409]
    assert do(mod, "reopen_club", club) == 302
    assert [row["name"] for row in club.rows("members", bob)] == [None, "Zoë", "José"]
    assert do(mod, "close_club", Class(mod.player)) == 403


def test_a_managed_account_shows_its_club_and_maker_and_gets_no_password_or_role(api, ada):
    root, club = Staff(api.account("boss"), superuser=True), Class(ada, ["<b>Zoë</b>"])
    [zoe], script = club.pupils(), root.script()
    page = root.page(page_of(zoe))
    assert "Managed by Class 4b , as <b>Zoë</b> Made by ada" in text_of(page, "account")
    assert [text for text in ("<b>Zoë", "/set_password/", "/set_roles/") if text in page] == []
    read = ok(script.get(f"/accounts/{zoe.username}"))
    assert (read["managed_by"], read["made_by"]["username"]) == (club.id, "ada")

    refused = script.do(f"/accounts/{zoe.username}/set_password", password=PASSWORD)
    assert problem(refused) == (409, "wrong_phase")
    assert root.do("set_roles", zoe).status_code == 409
    with pytest.raises(CommandError, match="A club manages"):
        call_command("changepassword", zoe.username)
    assert not Account.objects.get(id=zoe.account["id"]).has_usable_password()
    ok(zoe.get("/me"))


def test_a_game_arranged_for_clubmates_names_the_opponent(mod, ada):
    zoe, jose = Class(ada).pupils()
    ok(mod.script().do("/games", pairs=[[zoe.username, jose.username]], starts_at=in_days(1).isoformat()))
    assert [game["opponent_name"] for game in ok(zoe.get("/me"))["upcoming_games"]] == ["José"]
