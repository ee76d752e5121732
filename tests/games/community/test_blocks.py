"""Every way for two accounts to meet, against a block."""

import pytest

from games.community.actions import MAX_BLOCKS
from games.matchmaking import actions as queue
from games.models import Game
from tests.support import tasks
from tests.support.players import errors, firing, ok, placing, problem
from tests.support.races import at_once
from tests.support.ranked import age_tickets
from tests.support.tournaments import Cup

REFUSED = (403, "challenge_refused")


@pytest.fixture(params=["ada blocks bob", "bob blocks ada"])
def block(request, ada, bob):
    blocker, blocked = (ada, bob) if request.param == "ada blocks bob" else (bob, ada)
    return lambda: ok(blocker.put(f"/me/blocks/{blocked.username}"), 204)


def ended_game(host, guest):
    game = placing(host, guest)
    ok(host.act(game, "leave"))
    return game


def pair_the_queue(*players, **ticket):
    for player in players:
        ok(player.put("/queue", ticket))
    age_tickets("waiting_since", 20)
    tasks.pair()


def live_games():
    return list(Game.objects.filter(ended_at=None).values_list("status", flat=True))


def test_a_challenge_or_a_rematch_is_refused_as_if_nobody_may_challenge(api, ada, bob, eve):
    previous = ended_game(ada, bob)
    ok(bob.put("/me/preferences", {"challenges": "nobody"}))
    as_for_anyone = eve.post("/games", {"invite": "bob"}).json()
    ok(bob.put("/me/preferences", {"challenges": "anyone", "rulesets": ["ten_ship"]}))
    ok(bob.put("/me/blocks/ada"))
    assert (
        ada.post("/games", {"invite": "bob"}).json() == ada.act(previous, "rematch").json() == as_for_anyone
    )
    assert (as_for_anyone["code"], live_games()) == ("challenge_refused", [])


def test_whoever_blocks_a_player_stops_following_them_and_is_told_why_they_cannot_meet(ada, bob):
    previous, table = ended_game(ada, bob), bob.create(opponent="player")
    ok(ada.put("/me/follows/bob"))
    ok(bob.put("/me/follows/ada"))
    ok(ada.put("/me/blocks/bob"))
    assert (ok(ada.get("/me/follows"))["results"], ok(ada.get("/players/bob"))["following"]) == ([], False)
    assert errors(ada.put("/me/follows/bob")) == [("username", "blocked")]
    for refused in (
        ada.post("/games", {"invite": "bob"}),
        ada.act(previous, "rematch"),
        ada.act(table, "join"),
    ):
        assert (problem(refused), refused.json()["detail"]) == (
            REFUSED,
            "You have blocked bob. Unblock them first.",
        )
    assert [row["blocked"] for row in ok(ada.get("/players"))["results"]] == [False, True]
    # Bob sees no change.
    assert [row["blocked"] for row in ok(bob.get("/players"))["results"]] == [False, False]
    assert ok(bob.get("/players/ada"))["following"]


@pytest.mark.parametrize("visibility", ["public", "private"])
def test_a_table_cannot_be_joined_whenever_it_was_opened(ada, bob, eve, block, visibility):
    before = ada.create(opponent="player", visibility=visibility)
    block()
    after = ada.create(opponent="player", visibility=visibility)
    for table in (before, after):
        refused = bob.act(table, "join")
        assert (problem(refused), "block" in refused.text) == (
            REFUSED,
            ok(bob.get("/players/ada"))["blocked"],
        )
        ok(eve.act(table, "join"))


def test_open_challenges_and_offers_are_aborted_and_a_game_under_way_goes_on(ada, bob, eve, block):
    playing, previous = firing(ada, bob), ended_game(ada, bob)
    offers = [ada.create(invite="bob"), bob.create(invite="ada"), ok(ada.act(previous, "rematch"))["id"]]
    others = [ada.create(invite="eve"), eve.create(invite="bob")]
    block()
    assert [ada.look(game)["status"] for game in offers + others] == ["aborted"] * 3 + ["waiting"] * 2
    assert problem(bob.act(previous, "rematch")) == REFUSED
    ok(ada.fire(playing, "A1"), 201)


def test_the_queue_pairs_each_with_someone_else(ada, bob, eve, block):
    block()
    pair_the_queue(ada, bob)
    assert live_games() == []
    pair_the_queue(eve)
    assert ok(eve.get("/queue"))["status"] == "matched"


def test_a_block_after_the_queue_has_chosen_the_pair_stops_it(ada, bob, block, monkeypatch):
    choose = queue.choose_matches
    monkeypatch.setattr(queue, "choose_matches", lambda now: (choose(now), block())[0])
    pair_the_queue(ada, bob)
    assert (live_games(), ok(ada.get("/queue"))["status"]) == ([], "waiting")


def test_blocks_cannot_choose_among_the_house_bots(ada):
    tasks.sync_house_bots()
    assert errors(ada.put("/me/blocks/house-hard")) == [("username", "house_bot")]


def test_a_search_shows_which_bots_would_refuse_you_but_never_which_people(api, ada, bob):
    blocking, picky, _ = (api.account(name, kind="bot") for name in ("blocking", "picky", "willing"))
    ok(picky.put("/me/preferences", {"challenges": "following"}))
    ok(picky.put("/me/follows/bob"))
    for player in (bob, blocking):
        ok(player.put("/me/blocks/ada"))

    def refusing(caller):
        return [row["username"] for row in ok(caller.get("/players", challengeable=False))["results"]]

    assert (refusing(ada), refusing(bob), refusing(api)) == (["blocking", "picky"], [], ["picky"])


@pytest.mark.parametrize("way", ["challenge", "rematch", "accept", "table"])
def test_in_a_race_nothing_starts_or_stays_open_after_the_block(ada, bob, block, way, settings):
    settings.RATE_LIMITS = False
    for _ in range(8):
        for player, other in ((ada, "bob"), (bob, "ada")):
            ok(player.delete(f"/me/blocks/{other}"))
        previous = ended_game(ada, bob)
        offer = bob.create(invite="ada") if way == "accept" else bob.create(opponent="player")
        attempt = {
            "challenge": lambda: ada.post("/games", {"invite": "bob"}),
            "rematch": lambda previous=previous: ada.act(previous, "rematch"),
        }.get(way, lambda offer=offer: ada.act(offer, "join"))
        reply, seen_after = at_once(attempt, lambda offer=offer: (block(), bob.look(offer))[1])
        assert reply.is_success or problem(reply) in (REFUSED, (409, "game_over"))
        assert not Game.objects.filter(status="waiting", invite__isnull=False).exists()
        assert bob.look(offer)["status"] == seen_after["status"]


def test_a_tournament_pairs_them_all_the_same_but_an_organiser_can_keep_someone_out(ada, bob, eve, block):
    block()
    assert len(Cup(eve, [ada, bob]).start().live()) == 1
    assert problem(Cup(ada).act(bob, "join")) == (403, "entry_refused")


def test_lifting_it_lets_them_meet_again_and_only_the_blocker_can(ada, bob):
    for _ in range(2):
        ok(ada.put("/me/blocks/BOB"), 204)
    ok(bob.delete("/me/blocks/ada"), 204)
    assert problem(bob.post("/games", {"invite": "ada"})) == REFUSED
    assert [row["username"] for row in ok(ada.get("/me/blocks"))["results"]] == ["bob"]
    assert (ok(ada.get("/players/bob"))["blocked"], ok(bob.get("/players/ada"))["blocked"]) == (True, False)
    assert (ok(bob.get("/me/blocks"))["results"], bob.news()) == ([], [])
    ok(ada.delete("/me/blocks/bob"), 204)
    bob.create(invite="ada")


def test_the_lobby_leaves_out_the_tables_of_those_you_block(ada, bob):
    tables = {player: player.create(opponent="player") for player in (ada, bob)}
    ok(ada.put("/me/blocks/bob"))
    lobby = [[game["id"] for game in ok(each.get("/games", status="waiting"))["results"]] for each in tables]
    assert lobby == [[tables[ada]], [tables[bob], tables[ada]]]


def test_a_guest_is_blocked_by_their_challenge_or_their_id(api, ada, eve):
    guest = api.guest()
    challenge = guest.create(invite="ada")
    assert problem(eve.put(f"/me/blocks/{challenge}")) == (404, "not_found")
    api.account(challenge)  # A decoy, which must not be the one that is blocked.
    ok(ada.put(f"/me/blocks/{challenge}"))
    [listed] = ok(ada.get("/me/blocks"))["results"]
    assert (listed["id"], listed["username"], listed["kind"]) == (guest.account["id"], None, "guest")
    assert guest.look(challenge)["result"]["reason"] == "declined"
    ok(guest.post("/accounts", {"username": "respectable", "password": "a long passphrase"}))
    assert problem(guest.post("/games", {"invite": "ada"})) == REFUSED
    ok(ada.delete(f"/me/blocks/{listed['id']}"))
    guest.create(invite="ada")


def test_blocks_are_capped_even_in_a_race(api, ada):
    guests = [api.guest().account["id"] for _ in range(MAX_BLOCKS + 2)]
    for guest in guests[3:]:
        ok(ada.put(f"/me/blocks/{guest}"))
    replies = at_once(*(lambda guest=guest: ada.put(f"/me/blocks/{guest}") for guest in guests[:3]))
    assert [problem(reply) for reply in replies if reply.is_error] == [(409, "too_many_blocks")] * 2
    ok(ada.put(f"/me/blocks/{guests[-1]}"), 204)
    assert errors(ada.put("/me/blocks/ada")) == [("username", "yourself")]
