import pytest
from django.core import serializers

from accounts.models import Account, Token
from games.players import your_data
from tests.support.clock import sweep_after
from tests.support.players import PASSWORD, Player, errors, firing, ok, problem, sink_all
from tests.support.races import at_once


def sign_up(caller, username, password=PASSWORD, **more):
    return caller.post("/accounts", {"username": username, "password": password, **more})


def test_signing_up_gives_a_working_token(api):
    bot = api.account("Deep-Blue_2", kind="Bot")
    assert ok(bot.get("/me")) == bot.account
    assert (bot.account["username"], bot.account["kind"]) == ("Deep-Blue_2", "bot")


def test_in_a_username_only_the_case_is_ignored(api):
    api.account("Ada_L")
    assert problem(sign_up(api, "aDA_l")) == (409, "username_taken")
    ok(sign_up(api, "Ada-L"), 201)
    assert ok(api.get("/players/ADA_L"))["username"] == "Ada_L"


@pytest.mark.parametrize("username", ["ab", "a" * 25, "a b c", " ab ", "a\nda", "adé", "<b>x", "", 123, None])
def test_a_bad_username_is_refused(api, username):
    assert {field for field, _ in errors(sign_up(api, username))} == {"username"}
    assert not Account.objects.exists()


def test_a_password_has_eight_characters_and_is_taken_as_typed(api):
    assert errors(sign_up(api, "ada", "1234567")) == [("password", "min_length")]
    ok(sign_up(api, "ada", " päß 🚢 ✓ "), 201)
    assert problem(api.post("/tokens", {"username": "ada", "password": "päß 🚢 ✓"})) == (
        401,
        "invalid_credentials",
    )
    ok(api.post("/tokens", {"username": "ADA", "password": " päß 🚢 ✓ "}), 201)


def test_one_of_many_who_want_a_name_at_once_gets_it(api):
    replies = at_once(*[lambda name=name: sign_up(api, name) for name in ("ada", "Ada", "ADA", "aDa")])
    assert sorted(reply.status_code for reply in replies) == [201, 409, 409, 409]


def test_a_guest_who_signs_up_keeps_games_and_token(api, ada):
    guest = api.guest()
    game = firing(guest, ada)
    assert (ada.look(game)["players"][0]["kind"], guest.username) == ("guest", None)
    assert problem(sign_up(guest, "ada")) == (409, "username_taken")
    made = ok(sign_up(guest, "grace"), 201)
    assert (made["token"], made["account"]["id"]) == (guest.token, guest.account["id"])
    assert ada.events(game)[0]["player"] == {
        "seat": 0,
        "username": "grace",
        "kind": "human",
        "house": False,
        "rating": None,
    }
    ok(guest.fire(game, "A1"), 201)


def test_signing_up_with_an_accounts_token_makes_another_account(ada):
    assert ok(sign_up(ada, "second"), 201)["account"]["id"] != ada.account["id"]
    assert ok(ada.get("/me"))["username"] == "ada"


def test_secrets_are_stored_hashed(ada):
    stored = serializers.serialize("json", [*Token.objects.all(), *Account.objects.all()])
    assert "ada" in stored
    assert ada.token[3:] not in stored
    assert PASSWORD not in stored


def test_a_profile_counts_wins_and_losses(api, ada, bob):
    sink_all(firing(ada, bob), ada, bob)
    ok(ada.act(firing(ada, bob), "leave"))
    ok(bob.act(firing(ada, bob), "leave"))
    ok(ada.act(ada.create(opponent="player"), "leave"))
    assert ok(api.get("/players/ada"))["record"] == {"wins": 2, "losses": 1}
    assert problem(api.get("/players/nobody")) == (404, "not_found")


def test_deleting_needs_the_password(ada):
    assert errors(ada.delete("/me")) == [("password", "required")]
    assert problem(ada.delete("/me", {"password": "not this one"})) == (401, "invalid_credentials")
    ok(ada.get("/me"))


def test_a_deleted_account_loses_its_live_games_and_vanishes_from_all(api, ada, bob):
    playing, table, challenge = firing(ada, bob), ada.create(invite="bob"), bob.create(invite="ada")
    ok(ada.delete("/me", {"password": PASSWORD}), 204)

    results = [bob.look(game)["result"] for game in (playing, table, challenge)]
    assert [(r["winner"], r["reason"]) for r in results] == [
        (1, "left"),
        (None, "cancelled"),
        (None, "declined"),
    ]
    for path in (
        f"/games/{playing}",
        f"/games/{playing}/events",
        f"/games/{challenge}",
        "/me/events",
        "/me/games",
    ):
        assert '"ada"' not in bob.get(path).text
    assert problem(ada.get("/me")) == (401, "not_authenticated")
    assert problem(api.get("/players/ada")) == (404, "not_found")
    assert problem(api.post("/tokens", {"username": "ada", "password": PASSWORD})) == (
        401,
        "invalid_credentials",
    )
    assert problem(sign_up(api, "Ada")) == (409, "username_taken")
    assert problem(bob.act(playing, "rematch")) == (409, "wrong_phase")


def test_a_guest_is_deleted_without_a_password(api):
    guest = api.guest()
    ok(guest.delete("/me"), 204)
    assert problem(guest.get("/me")) == (401, "not_authenticated")


def test_the_sweep_ends_the_games_that_a_crashed_deletion_left(ada, bob, monkeypatch):
    game = firing(ada, bob)
    with monkeypatch.context() as crash:
        crash.setattr(your_data, "end_games_of", lambda _: None)
        ok(ada.delete("/me", {"password": PASSWORD}))
    assert bob.look(game)["status"] == "firing"
    sweep_after(0)
    assert bob.look(game)["result"]["reason"] == "left"


def test_an_account_that_is_deleted_as_it_joins_is_left_in_no_live_game(api, bob):
    for _ in range(8):
        guest, game = api.guest(), bob.create(opponent="player")
        at_once(lambda g=guest: g.delete("/me"), lambda g=guest, game=game: g.act(game, "join"))
        assert bob.look(game)["status"] in ("waiting", "finished")


@pytest.mark.parametrize("header", ["Bearer sb_wrong", "Bearer", "Basic YWRhOng=", "", "Token x"])
def test_a_bad_token_is_refused_even_on_a_public_route(api, header):
    response = api.get("/rulesets", headers={"Authorization": header})
    assert problem(response) == (401, "not_authenticated")
    assert response.headers["WWW-Authenticate"] == "Bearer"


def test_a_token_is_never_read_from_the_address(api, ada):
    assert problem(Player(api.http).get("/me", token=ada.token, access_token=ada.token))[0] == 401
    ok(api.get("/me", headers={"Authorization": f"bearer  {ada.token}"}))
