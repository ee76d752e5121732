"""Small things that staff would trip over."""

import re

from games.models import AuditEntry
from tests.games.staff.staff import AUDIT, GAMES, page_of, text_of
from tests.support.oauth import APP, Flow, hidden_fields
from tests.support.players import PASSWORD, firing, ok, placing
from tests.support.races import at_once
from tests.support.ranked import rated_win, rating

NEW = {"password": "another passphrase", "again": "another passphrase"}


def test_with_every_game_annulled_a_rating_is_as_if_never_played(api, ada, mod):
    never_played, puppets = rating(ada), [api.account() for _ in range(4)]
    for puppet in puppets * 6:
        rated_win(ada, puppet)
    mod.did("annul_all", ada)
    assert [rating(player) for player in (ada, *puppets)] == [never_played] * 5
    assert ok(api.get("/players/ada/ratings"))["results"][0]["after"] == 1500
    rated_win(ada, api.account())
    assert rating(ada)["rating"] == 1607


def test_a_double_click_on_extend_adds_the_time_once(ada, bob, mod):
    game = firing(ada, bob)

    def opened():
        form = hidden_fields(mod.client.get(f"{GAMES}{game}/extend/"))
        return lambda **changes: mod.do("extend", game, **{"seconds": 60, **form, **changes}).status_code

    click = opened()
    assert click(seconds=0) == 422
    assert [*at_once(click, click), click(), opened()()] == [302] * 4
    assert [event["type"] for event in ada.events(game)].count("deadline_extended") == 2
    assert AuditEntry.objects.count() == 2


def test_an_awards_entry_names_the_winner_until_they_are_deleted(ada, bob, mod):
    game = firing(ada, bob)
    assert "To bob" in text_of(mod.did("award", game, winner=1), "entries")
    assert "To bob" in mod.page(AUDIT)
    ok(bob.delete("/me", {"password": PASSWORD}))
    assert "bob" not in mod.page(AUDIT)


def test_a_game_is_found_by_part_of_a_name_and_by_what_the_list_prints(api, ada, bob, eve, mod):
    adam = api.account("adam")
    games = [
        placing(ada, bob),
        placing(adam, eve),
        placing(api.guest(), bob),
        placing(eve, api.account("vs_")),
    ]
    games += [ada.create(options={"computer": "easy"}), bob.create(opponent="player")]
    printed = re.findall(r'class="field-players">(.*?)<', mod.page(GAMES))[::-1]
    assert [mod.found(GAMES, q=players) for players in printed] == [[game] for game in games]
    assert mod.found(GAMES, q="BO vs. ada") == games[:1]
    assert mod.found(GAMES, q="da") == [games[4], games[1], games[0]]
    assert mod.found(GAMES, q="ada") == [games[4], games[0]]


def test_a_game_against_the_computer_does_not_stop_a_new_password(ada, bob, mod):
    ada.create(options={"timer": "off"})
    mod.did("set_password", ada, **NEW)
    firing(bob, mod.player.with_token())
    assert mod.do("set_password", bob, **NEW).status_code == 403


def test_the_oauth_page_tells_a_suspended_player_so_but_only_with_their_password(api, ada, mod):
    mod.did("suspend", ada)
    form = {**hidden_fields(api.http.get("/oauth/sign-in")), "username": "ada"}
    right, wrong = (
        api.http.post("/oauth/sign-in", data={**form, "password": p}) for p in (PASSWORD, "a guess")
    )
    assert ("suspended" in right.text, "wrong" in right.text) == (True, False)
    assert ("suspended" in wrong.text, "wrong" in wrong.text) == (False, True)


def test_revoking_all_tokens_ends_an_oauth_sign_in(api, ada, bob, mod):
    flow = Flow(api, ok(bob.post("/apps", APP))["id"])
    assert flow.ask().status_code == 200
    mod.did("revoke_tokens", ada)
    assert flow.ask().headers.get("Location", "").startswith("/oauth/sign-in")
    ok(Flow(api, flow.client_id).player().get("/me"))
    mod.page(page_of(ada))
