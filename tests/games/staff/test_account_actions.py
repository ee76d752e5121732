from functools import partial

from django.contrib.auth.models import Group

from accounts.models import Account
from core import wakeups
from games.staff.actions import annulments
from tests.games.staff.staff import GAMES, Staff, audit, page_of, signed_in, text_of
from tests.support.players import PASSWORD, firing, ok, problem
from tests.support.races import at_once
from tests.support.ranked import rated_win, rating

NEW = "another passphrase"
NEW_TWICE = {"password": NEW, "again": NEW}


def leaders(api):
    return [row["username"] for row in ok(api.get("/leaderboard", provisional=True))["results"]]


def sign_in(api, username, password):
    return api.post("/tokens", {"username": username, "password": password})


def test_suspension_takes_a_player_out_until_they_are_restored(api, mod, ada, bob):
    rated_win(ada, bob)
    game, table = firing(ada, bob), ada.create(opponent="player")
    assert "suspended since" in mod.did("suspend", ada)
    assert problem(ada.get("/me")) == problem(sign_in(api, "ada", PASSWORD)) == (403, "suspended")
    results = [bob.look(each)["result"] for each in (game, table)]
    assert [(each["winner"], each["reason"]) for each in results] == [(1, "adjudicated"), (None, "staff")]
    assert leaders(api) == ["bob"]
    assert mod.do("suspend", ada).status_code == 409

    mod.did("restore", ada)
    ok(ada.get("/me"))
    assert leaders(api) == ["ada", "bob"]
    assert mod.do("restore", ada).status_code == 409
    assert [deed for _, deed, _ in audit()] == ["suspend", "restore"]


def test_a_suspension_wakes_the_games_listeners_before_it_closes_the_players_streams(
    mod, ada, bob, monkeypatch
):
    game, woken = firing(ada, bob), []
    monkeypatch.setattr(wakeups, "local_listeners", [lambda topic, events: woken.append(topic)])
    mod.did("suspend", ada)
    assert woken[-2:] == [f"game:{game}", wakeups.access_topic(ada.account["id"])]


def test_revoking_ends_all_of_one_accounts_tokens(api, mod, ada, bob):
    second = ada.with_token()
    mod.did("revoke_tokens", ada)
    assert [player.get("/me").status_code for player in (ada, second, bob)] == [401, 401, 200]
    ok(sign_in(api, "ada", PASSWORD))


def test_a_new_password_replaces_the_old_one_and_its_tokens(api, mod, ada):
    for fields, complaint in [
        ({"password": "short", "again": "short"}, "at least 8 characters"),
        ({"password": NEW, "again": NEW + "!"}, "differ"),
    ]:
        response = mod.do("set_password", ada, **fields)
        assert (response.status_code, complaint in response.text, NEW in response.text) == (422, True, False)
    ok(ada.get("/me"))

    assert NEW not in mod.did("set_password", ada, **NEW_TWICE)
    assert problem(ada.get("/me")) == (401, "not_authenticated")
    assert [sign_in(api, "ada", password).status_code for password in (PASSWORD, NEW)] == [401, 201]


def test_a_password_is_no_way_round_the_reveal(mod, inspector, root, ada, bob):
    firing(ada, root.player)
    assert "would show you its fleets" in mod.do("set_password", ada, **NEW_TWICE).text
    assert "playing against this account" in root.do("set_password", ada, **NEW_TWICE).text
    ok(ada.get("/me"))
    inspector.did("set_password", ada, **NEW_TWICE)


def test_guests_and_deleted_accounts_get_no_password_or_role(api, root, ada):
    guest = api.guest()
    ok(ada.delete("/me", {"password": PASSWORD}))
    for player in (guest, ada):
        for deed in ("set_password", "set_roles"):
            assert root.do(deed, player, **NEW_TWICE).status_code == 409
    assert root.do("suspend", ada).status_code == 409
    assert audit() == []


def test_annulling_all_of_an_accounts_games_spares_the_moderators_own(mod, ada, bob, eve, monkeypatch):
    monkeypatch.setattr(annulments, "ANNULLED_AT_ONCE", 2)
    games = [rated_win(ada, bob), rated_win(eve, ada), rated_win(ada, bob, "ten_ship")]
    kept = [rated_win(bob, eve), rated_win(ada, mod.player)]
    assert "Games annulled: 2. Still rated: 1." in text_of(mod.did("annul_all", ada))
    assert "Games annulled: 1. Left for other staff, since you played in them: 1." in text_of(
        mod.did("annul_all", ada)
    )
    assert [ada.look(game)["result"]["rated"] for game in games + kept] == [False] * 3 + [True] * 2
    assert (rating(ada, "ten_ship")["rating"], rating(ada)["games"]) == (1500, 1)
    assert audit() == [("mod", "annul_all", "A reason to annul_all")] * 3


def test_a_moderator_cannot_act_on_staff_themself_or_an_opponent(mod, inspector, root, ada):
    firing(ada, mod.player)
    for target in (mod.player, inspector.player, root.player, ada):
        for deed in ("suspend", "restore", "revoke_tokens", "set_password", "annul_all", "set_roles"):
            assert mod.do(deed, target, **NEW_TWICE).status_code == 403, (deed, target.username)
        ok(target.get("/me"))
    assert audit() == []


def test_a_superuser_appoints_and_dismisses_a_moderator(root, ada):
    hers = signed_in(ada)
    assert hers.get(GAMES).status_code == 302
    page = root.did("set_roles", ada, roles=[Group.objects.get(name="Moderator").id])
    assert "Roles Moderator" in text_of(page, "account")
    assert hers.get(GAMES).status_code == 200
    root.did("set_roles", ada)
    assert hers.get(GAMES).status_code == 302


def test_superusers_cannot_shut_the_last_of_them_out(api, root):
    other = Staff(api.account("other"), superuser=True)
    assert root.do("suspend", root.player).status_code == 403
    at_once(partial(root.do, "suspend", other.player), partial(other.do, "suspend", root.player))
    assert Account.objects.filter(suspended_at=None).count() == len(audit()) == 1


def test_guesses_at_ones_own_password_count_with_those_at_the_other_doors(api, mod):
    fields = {"old_password": "a wrong one", "new_password1": NEW, "new_password2": NEW}
    for _ in range(10):
        mod.client.post("/admin/password_change/", fields)
    assert problem(sign_in(api, "mod", PASSWORD)) == (429, "rate_limited")


def test_staff_change_their_own_password_and_stay_signed_in(api, mod):
    def change(old, new=NEW):
        fields = {"old_password": old, "new_password1": new, "new_password2": new}
        return mod.client.post("/admin/password_change/", fields)

    assert "old password was entered incorrectly" in change("a wrong one").text
    assert "at most 1024 characters" in change(PASSWORD, "x" * 1025).text
    assert change(PASSWORD).status_code == 302
    assert "Their own." in mod.page(page_of(mod.player))
    assert problem(mod.player.get("/me")) == (401, "not_authenticated")
    ok(sign_in(api, "mod", NEW))
