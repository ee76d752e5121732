"""What a program needs to play many games: the list of those that wait for it, and a reason to decline."""

from tests.support.players import errors, firing, ok, placing


def needing(player, **query):
    return ok(player.get("/me/games", status="my_turn", **query))


def test_the_games_that_need_you_come_nearest_deadline_first_and_whole(ada, bob):
    untimed = ada.create(options={"timer": "off"})
    to_place = placing(ada, bob)
    relaxed, quick = firing(ada, bob, timer="relaxed"), firing(ada, bob, timer="quick")
    theirs, ready, ended = firing(bob, ada), placing(ada, bob), firing(ada, bob)
    ok(ada.act(ready, "ready"))
    ok(bob.act(ended, "leave"))
    ada.create(opponent="player")
    bob.create(invite="ada")

    listed = needing(ada)["results"]
    assert [game["id"] for game in listed] == [quick, relaxed, to_place, untimed]
    assert listed[0] | {"server_time": None} == ada.look(quick) | {"server_time": None}
    assert [game["id"] for game in needing(bob)["results"]] == [theirs, to_place, ready]
    assert needing(ada, ruleset="ten_ship")["results"] == []

    page, paged = needing(ada, limit=1), []
    while page:
        paged += [game["id"] for game in page["results"]]
        page = page["next"] and ok(ada.get(page["next"]))
    assert paged == [game["id"] for game in listed]


def test_only_the_two_accounts_see_why_a_challenge_was_declined(api, ada, bob, eve):
    game = ada.create(invite="bob")
    assert errors(bob.post(f"/games/{game}/decline", {"reason": "no" * 101})) == [("reason", "max_length")]
    assert (
        ok(bob.post(f"/games/{game}/decline", {"reason": "Only\nten_ship"}))["decline_reason"]
        == "Only ten_ship"
    )
    ok(bob.post(f"/games/{game}/decline", {"reason": "A second thought"}))
    assert ada.look(game)["decline_reason"] == ada.news()[-1]["decline_reason"] == "Only ten_ship"
    assert "Only" not in eve.get(f"/games/{game}/record").text + api.get("/players/ada/records").text

    silent = ada.create(invite="bob")
    assert ok(bob.post(f"/games/{silent}/decline", {"reason": " "}))["decline_reason"] is None
