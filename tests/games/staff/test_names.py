"""Staff can tell who somebody was, until that account is deleted."""

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Account, FormerName
from tests.games.staff.staff import ACCOUNTS, AUDIT, GAMES, page_of, text_of
from tests.support.players import PASSWORD, Player, firing, ok
from tests.support.tournaments import Cup


def log(staff, search=""):
    return text_of(staff.page(AUDIT, q=search).partition('id="result_list"')[2])


def test_a_former_name_is_found_and_shown_until_the_account_is_deleted(api, mod, bob):
    rude = api.account("Rude_Name")
    game, found = firing(rude, bob), [rude.account["id"]]
    assert "Formerly Rude_Name" in text_of(mod.did("rename", rude, username="sailor"), "account")
    assert mod.found(ACCOUNTS, q="rude_name") == mod.found(ACCOUNTS, q="ude_") == found
    assert mod.found(GAMES, q="rude_name v bob") == [game]
    assert "Rename sailor Formerly Rude_Name" in log(mod, "RUDE_NAME")

    pages = mod.did("delete_account", rude) + mod.page(AUDIT) + mod.page(page_of(game))
    assert ("rude_name" in pages.lower(), "sailor" in pages) == (False, False)
    assert (mod.found(ACCOUNTS, q="rude_name"), log(mod, "sailor")) == ([], "")
    assert "Delete the account" in log(mod, f"deleted {found[0]}")


def test_a_former_name_of_which_only_the_hash_was_kept_is_found_too(mod, ada):
    mod.did("rename", ada, username="sailor")
    FormerName.objects.update(username=None)
    assert mod.found(ACCOUNTS, q="Ada") == [ada.account["id"]]
    assert "Formerly a name that was not kept" in log(mod, "ada")


def test_the_log_finds_and_names_whoever_was_reported_or_removed(mod, ada, bob, eve):
    report = ok(ada.post("/reports", {"username": "bob", "reason": "name"}))["id"]
    mod.client.post(f"/admin/games/report/{report}/dismiss/", {"reason": "Harmless"})
    assert "Dismiss the report a report bob" in log(mod, "bob")

    page = f"/admin/games/tournament/{Cup(ada, [ada, eve]).id}/"
    mod.client.post(f"{page}remove_entrant/", {"reason": "Asked to go", "entrant": eve.account["id"]})
    assert "Remove an entrant eve" in text_of(mod.page(page), "entries")
    assert ("Asked to go" in log(mod, "eve"), "Dismiss" in log(mod, "eve").partition("Filter")[0]) == (
        True,
        False,
    )


def test_createsuperuser_refuses_a_former_name_and_a_weak_password(mod, ada, monkeypatch):
    mod.did("rename", ada, username="sailor")
    with pytest.raises(CommandError, match="already taken"):
        call_command("createsuperuser", username="ADA", interactive=False)
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", "password")
    with pytest.raises(CommandError, match="too common"):
        call_command("createsuperuser", username="admiral", interactive=False)
    assert not Account.objects.filter(is_superuser=True).exists()


def test_renaming_a_superuser_who_took_a_former_name_gives_it_back(api, root, ada):
    root.did("rename", ada, username="sailor")
    usurper = Account(is_staff=True, is_superuser=True)
    usurper.take_name("ada")
    usurper.save()
    assert "Formerly" not in root.did(
        "rename", Player(api.http, "", {"id": usurper.id, "username": "ada"}), username="admiral"
    )
    token = ok(api.post("/tokens", {"username": "ada", "password": PASSWORD}))["token"]
    assert ok(Player(api.http, token).get("/me"))["username"] == "sailor"
