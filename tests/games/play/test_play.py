from hashlib import sha256

import pytest

from games.play.loading import read
from tests.support.clock import sweep_after
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import firing, ok, placing, problem, sink_all
from tests.support.replay import replay


def test_what_came_out_can_be_sent_back(ada, bob):
    game = placing(ada, bob, "ten_ship")
    first = ada.look(game)["players"][0]["fleet"]
    shuffled = ok(ada.act(game, "shuffle"))
    assert shuffled["players"][0]["fleet"] != first
    restored = ok(ada.place(game, first))
    assert restored["players"][0]["fleet"] == first
    assert (restored["last_event"], restored["players"][0]["ready"]) == (shuffled["last_event"], False)


def test_after_ready_only_a_repeat_is_accepted(ada, bob):
    game = placing(ada, bob)
    fleet = FLEETS["classic"]
    other = ada.look(game)["players"][0]["fleet"]
    ready = ok(ada.place(game, fleet, ready=True))
    assert (
        problem(ada.act(game, "shuffle"))
        == problem(ada.place(game, other, ready=True))
        == (409, "already_ready")
    )
    assert ok(ada.act(game, "ready"))["last_event"] == ready["last_event"]
    ok(bob.act(game, "leave"))
    assert ok(ada.place(game, fleet[::-1], ready=True))["players"][0] == ready["players"][0]
    assert problem(ada.act(game, "shuffle")) == problem(bob.act(game, "ready")) == (409, "game_over")


def test_nothing_can_be_placed_or_fired_before_its_time(ada, bob):
    game = ada.create(opponent="player")
    early = [
        ada.act(game, "ready"),
        ada.act(game, "shuffle"),
        ada.place(game, FLEETS["classic"]),
        ada.fire(game, "A1"),
    ]
    assert {problem(response) for response in early} == {(409, "wrong_phase")}


def test_the_waters_as_each_viewer_sees_them(api, ada, bob):
    game = firing(ada, bob, after_hit="fire_again")
    for square in ("A5", "B5", "C1", "J1"):
        ok(ada.fire(game, square), 201)
    known = ["..x......o", "..........", "..........", "..........", "##........"]
    own = ["SSxSS....o", "SSSS......", "SSS.......", "SSS.......", "##........"]
    for viewer, waters in ((ada, known), (api, known), (bob, own)):
        target = viewer.look(game)["players"][1]
        assert target["waters"] == waters + ["." * 10] * 5
        assert (target["afloat"], [ship["name"] for ship in target["sunk"]]) == (4, ["destroyer"])
        assert (target["fleet"] is not None) == (viewer is bob)
    ok(ada.act(game, "leave"))
    assert api.look(game)["players"][1]["waters"][:5] == own


def test_a_refused_shot_costs_nothing(ada, bob):
    game = firing(ada, bob)
    ok(ada.fire(game, "A1"))
    ok(bob.fire(game, "A1"))
    before = read(game).state
    assert problem(bob.fire(game, "B1")) == (409, "not_your_turn")
    assert problem(ada.fire(game, "A1")) == (409, "already_fired")
    assert {problem(ada.fire(game, "B1", number)) for number in (-1, 0, 1, 2, 4)} == {(409, "stale_shot")}
    assert read(game).state == before


def test_who_you_are_comes_before_what_you_sent_and_that_before_the_state(api, ada, bob, eve):
    game = firing(ada, bob)
    ok(ada.act(game, "leave"))
    answers = [problem(caller.fire(game, "Z9"))[1] for caller in (api, eve, ada)]
    assert answers == ["not_authenticated", "not_a_player", "invalid_square"]
    assert problem(eve.post(f"/games/{game}/shots", content=b"{")) == (403, "not_a_player")
    assert problem(ada.place(game, [])) == (422, "illegal_fleet")
    assert problem(ada.fire("nosuchgame00", "Z9")) == (404, "not_found")


def test_a_numbered_shots_retry_gives_the_first_result_the_winning_shot_too(ada, bob):
    game = firing(ada, bob)
    number = sink_all(game, ada, bob, spare=1)["turn"]["number"]
    winning = ok(ada.fire(game, "B5", number), 201)
    assert winning["game"]["result"]["winner"] == 0

    shots = ok(bob.get(f"/games/{game}/shots"))["results"]
    assert [shot["number"] for shot in shots] == list(range(1, number + 1))
    assert shots[-1] == winning["shot"]
    for shot in shots:
        again = ok((ada, bob)[shot["seat"]].fire(game, shot["square"].lower(), shot["number"]), 200)
        assert (again["shot"], again["game"]["last_event"]) == (shot, winning["game"]["last_event"])
    assert (
        problem(bob.fire(game, "B5", number)) == problem(ada.fire(game, "J9", number)) == (409, "game_over")
    )


def test_an_automatic_shot_is_never_a_repeat(ada, bob):
    game = firing(ada, bob)
    sweep_after(31)
    square = ada.events(game)[-1]["shot"]["square"]
    assert problem(ada.fire(game, square, 1)) == (409, "stale_shot")


@pytest.mark.parametrize("ruleset", FLEETS)
def test_a_finished_game_can_be_checked_and_its_log_gives_its_stored_state(api, ada, bob, ruleset):
    game = firing(ada, bob, ruleset)
    commitments = [player["fleet_commitment"] for player in api.look(game)["players"]]
    result = sink_all(game, bob, ada)["result"]
    assert result == {
        "winner": 1,
        "reason": "sunk",
        "rated": False,
        "unrated_because": "casual",
        "rating_changes": [],
    }

    events = api.events(game)
    assert events == ada.events(game)
    assert [event["id"] for event in events] == list(range(1, len(events) + 1))
    last = events[-1]
    assert last["result"] == result
    for seat in (0, 1):
        ships = ",".join(sorted(f"{s['name']}/{s['start']}/{s['direction']}" for s in last["fleets"][seat]))
        assert (
            sha256(f"{game}:{seat}:{last['salts'][seat]}:{ships}".encode()).hexdigest() == commitments[seat]
        )
        assert [square for ship in last["fleets"][seat] for square in ship["squares"]] == OCCUPIED[ruleset]
    stored = read(game).state
    assert replay(game, stored.setup, events) == stored


def test_the_log_is_read_from_a_cursor(api, ada, bob):
    game = firing(ada, bob)
    types = [event["type"] for event in api.events(game, after=2)]
    assert types == ["placing_started", "player_ready", "player_ready", "firing_started"]
    assert ok(api.get(f"/games/{game}/events", after=6)) == {"events": [], "last_event": 6}
    assert problem(api.get(f"/games/{game}/events", after=7)) == (410, "cursor_expired")
    assert problem(api.get(f"/games/{game}/events", after=10**30)) == (410, "cursor_expired")
