"""Live fleets, salts and hashes reach no page. The audit log cannot be changed."""

import re

import pytest
from django.db import IntegrityError, connection
from django.test import Client

from accounts.models import Account, Token
from games.models import Game
from tests.games.staff.staff import ACCOUNTS, AUDIT, GAMES, audit, page_of, squares, text_of
from tests.support.fleets import OCCUPIED
from tests.support.players import PASSWORD, firing, ok, placing, sink_all


def without_the_moment(page):
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"|in \d+ s', "", page)


def test_moving_a_live_fleet_changes_no_page(root, ada, bob):
    game = placing(ada, bob)
    paths = ["/admin/", GAMES, page_of(game), page_of(ada), f"{page_of(game)}reveal/"]
    before = [without_the_moment(root.page(path)) for path in paths]
    for player in (ada, bob):
        ok(player.act(game, "shuffle"))
    assert [without_the_moment(root.page(path)) for path in paths] == before


def test_a_reveal_shows_both_fleets_once_and_is_audited(inspector, ada, bob):
    game = firing(ada, bob)
    sink_all(game, ada, bob, spare=11)
    assert inspector.do("reveal", game, reason="").status_code == 422

    revealed = inspector.do("reveal", game)
    assert set(squares(revealed.text, 0, "ship")) == set(OCCUPIED["classic"])
    assert set(squares(revealed.text, 1, "ship")) == set(OCCUPIED["classic"][6:])
    assert "no-store" in revealed["Cache-Control"]
    assert not any(side["salt"] in revealed.text for side in Game.objects.get(id=game).state["sides"])
    assert audit() == [("inspector", "reveal", "A reason to reveal")]

    hidden = inspector.page(page_of(game))
    assert squares(hidden, 0, "ship") == squares(hidden, 1, "ship") == {}
    # The carrier has sunk. The battleship has only been hit, so the rules alone name it.
    assert (hidden.count("carrier") > 1, hidden.count("battleship")) == (True, 1)


def test_not_even_a_superuser_can_reveal_their_own_game(root, ada):
    response = root.do("reveal", firing(ada, root.player))
    assert (response.status_code, "You play in this game" in response.text) == (403, True)
    assert audit() == []


def test_no_filter_or_search_can_probe_a_secret(root, ada, bob):
    game = firing(ada, bob)
    for path, lookup in [
        (GAMES, "state__icontains"),
        (GAMES, "state__sides__0__fleet__startswith"),
        (GAMES, "seat0__password__startswith"),
        (ACCOUNTS, "password__startswith"),
        (ACCOUNTS, "tokens__secret_hash__startswith"),
        (AUDIT, "game__state__icontains"),
    ]:
        assert root.client.get(path, {lookup: "carrier"}).status_code == 400, lookup
    assert root.client.get(GAMES, {"_to_field": "state", "_popup": 1}).status_code == 400
    salt = Game.objects.get(id=game).state["sides"][0]["salt"]
    assert root.found(GAMES, q="carrier/A1") == root.found(GAMES, q=salt) == []


def test_an_accounts_pages_show_no_hash_and_no_token(root, ada):
    account, token = Account.objects.named("ada"), Token.objects.get(account=ada.account["id"])
    pages = root.page(ACCOUNTS) + root.page(page_of(ada)) + root.page(f"{page_of(ada)}set_password/")
    assert token.id in pages
    for secret in (ada.token, token.secret_hash, account.password[-12:], account.name_hash):
        assert secret not in pages


def test_rows_have_no_page_to_add_change_or_delete_them(root, ada, bob):
    game = firing(ada, bob)
    row = Game.objects.values().get(id=game)
    for path in (f"{GAMES}add/", f"{page_of(game)}change/", f"{page_of(ada)}delete/", "/admin/games/rating/"):
        assert root.client.post(path, {"post": "yes"}).status_code == 404
    root.client.post(GAMES, {"action": "delete_selected", "_selected_action": game, "post": "yes"})
    root.client.post(page_of(game), {"status": "aborted"})
    assert Game.objects.values().get(id=game) == row


def test_an_action_needs_the_forms_csrf_token(mod, ada):
    forged = Client(enforce_csrf_checks=True)
    forged.cookies = mod.client.cookies
    assert forged.post(f"{page_of(ada)}suspend/", {"reason": "Forged"}).status_code == 403
    assert audit() == []


def test_the_database_refuses_to_change_the_audit_log(mod, ada):
    mod.did("suspend", ada)
    for statement in ("UPDATE {} SET reason = 'Another'", "DELETE FROM {}", "TRUNCATE {}"):
        with pytest.raises(IntegrityError, match="only be added to"), connection.cursor() as cursor:
            cursor.execute(statement.format("games_auditentry"))
    assert audit() == [("mod", "suspend", "A reason to suspend")]


def test_an_entry_outlasts_its_account_but_keeps_no_deleted_name(api, mod, ada, bob):
    guest = api.guest()
    mod.did("suspend", guest)
    game = firing(ada, bob)
    mod.did("award", game, winner=0)
    mod.did("suspend", ada)
    mod.did("restore", ada)
    Account.objects.filter(id=guest.account["id"]).delete()
    ok(ada.delete("/me", {"password": PASSWORD}))

    shown = text_of(mod.page(AUDIT) + mod.page(page_of(game)) + mod.page(GAMES))
    assert guest.account["id"] in shown
    assert f"deleted {ada.account['id']} won" in shown
    assert not re.search(r"\bada\b", shown)
    assert mod.found(GAMES, q="ada") == []


def test_what_people_type_stays_text(mod, ada):
    markup = "<script>alert(1)</script>"
    ada.with_token(name=markup)
    for page in (mod.did("suspend", ada, reason=markup), mod.page(AUDIT), mod.page(GAMES, q=markup)):
        assert (markup in page, "&lt;script&gt;alert(1)" in page) == (False, True)
