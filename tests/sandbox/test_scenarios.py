"""Each scenario is what its sentence says, under any rules."""

from random import Random

import pytest
from seabattle_client import verify_record

from games.engine.state import Reason
from tests.support.contract import schema
from tests.support.house_rules import random_rules
from tests.support.players import errors, ok

pytestmark = pytest.mark.xdist_group("sandbox")


def left(game, seat):
    """Unhit squares of that seat's fleet."""
    hit = sum(mark in "x#" for row in game["players"][seat]["waters"] for mark in row)
    return sum(ship["length"] * ship["count"] for ship in game["rules"]["ships"]) - hit


def turn(seat):
    return lambda game: game["status"] == "firing" and game["turn"]["seat"] == seat


def ended(winner, reason):
    return lambda game: (game["result"]["winner"], game["result"]["reason"]) == (winner, reason)


TRUE_OF = {
    "waiting": lambda game: game["status"] == "waiting" and game["you"] == 0,
    "challenged": lambda game: game["status"] == "waiting" and game["you"] is None and game["invite"],
    "placing": lambda game: game["status"] == "placing" and not any(p["ready"] for p in game["players"]),
    "my_turn": turn(0),
    "their_turn": turn(1),
    "mid_game": lambda game: turn(0)(game) and game["turn"]["number"] > 2,
    "one_shot_to_win": lambda game: turn(0)(game) and left(game, 1) == 1,
    "one_shot_to_lose": lambda game: turn(1)(game) and left(game, 0) == 1,
    "opponent_away": lambda game: turn(0)(game) and game["players"][1]["away_until"],
    "opponent_back": lambda game: turn(0)(game) and not game["players"][1]["away_until"],
    "one_timeout_left": lambda game: turn(0)(game) and game["players"][0]["timeouts"] == 1,
    "time_added": turn(0),
    "paused": turn(0),
    "resumed": turn(0),
    "wrong_clock": lambda game: game["status"] == "placing",
    "news": turn(0),
    "won": ended(0, "sunk"),
    "lost": ended(1, "sunk"),
    "ranked_won": lambda game: ended(0, "sunk")(game) and game["result"]["rating_changes"][0]["after"] > 1500,
    "opponent_left": ended(0, "left"),
    "opponent_disconnected": ended(0, "disconnected"),
    "lost_on_time": ended(1, "timeout"),
    "awarded": ended(0, "adjudicated"),
    "aborted": ended(None, "staff"),
    "corrected": lambda game: (
        ended(0, "adjudicated")(game) and game["result"]["corrected_from"]["winner"] == 1
    ),
    "cancelled": ended(None, "cancelled"),
    "declined": ended(None, "declined"),
    "expired": ended(None, "expired"),
}


def is_as_named(staged, name):
    """And its record verifies, once it has been brought to an end."""
    game = staged.look()
    if not game["result"]:
        ok((staged.rival if name == "challenged" else staged.me).act(staged.id, "leave"))
    verify_record(ok(staged.me.get(f"/games/{staged.id}/record")))
    return TRUE_OF[name](game)


def test_every_scenario_is_listed_with_a_sentence(sandbox):
    listed = ok(sandbox.controls.get("/sandbox/scenarios"))["results"]
    assert [each["name"] for each in listed] == list(TRUE_OF)
    assert all(each["description"].endswith(".") for each in listed)


@pytest.mark.parametrize("name", TRUE_OF)
def test_a_scenario_is_what_it_says_and_its_log_verifies(sandbox, name):
    assert is_as_named(sandbox.stage(name), name)
    assert is_as_named(sandbox.stage(name, ruleset="ten_ship", options={"first_shot": "random"}), name)


def test_under_any_rules_a_scenario_is_true_or_is_refused(sandbox):
    rng, refused = Random(30), []
    names = ["mid_game", "one_shot_to_win", "one_shot_to_lose", "one_timeout_left", "won", "lost"] * 5
    for seed, name in enumerate(names):
        asked = {"rules": random_rules(rng, largest=9), "seed": seed}
        if (response := sandbox.controls.post("/sandbox/games", {"scenario": name, **asked})).is_error:
            refused.append(errors(response))
        else:
            assert is_as_named(sandbox.stage(name, **asked), name), (name, asked)
    assert len(refused) <= 3
    assert all(each == [("scenario", "conflict")] for each in refused)


def test_every_event_type_and_every_ending_in_the_schema_can_be_had(sandbox):
    in_games, in_accounts, endings = set(), set(), set()
    slow = sandbox.stage("my_turn", options={"timer": "daily"})
    slow.advance(23 * 3600)
    for staged in [*map(sandbox.stage, TRUE_OF), slow]:
        in_games |= {event["type"] for event in staged.events()}
        in_accounts |= {event["type"] for event in staged.me.news()}
        endings |= {event["result"]["reason"] for event in staged.events() if "result" in event}
    shapes = schema()["components"]["schemas"]
    assert in_games == shapes["GameEvent"]["discriminator"]["mapping"].keys()
    assert in_accounts == shapes["AccountEvent"]["discriminator"]["mapping"].keys()
    assert endings == set(shapes["Result"]["properties"]["reason"]["x-extensible-enum"]) == set(Reason)


def test_the_same_seed_gives_the_same_fleets_and_shots(sandbox):
    def played(seed):
        staged = sandbox.stage("mid_game", seed=seed, opponent="automatic")
        assert staged.fleets[0] == staged.look()["players"][0]["fleet"]
        assert staged.advance(60)["result"]["reason"] == "timeout"
        shots = [event["shot"] for event in staged.events() if "shot" in event]
        assert [(shot["seat"], shot["automatic"]) for shot in shots[-2:]] == [(0, True), (1, False)]
        return staged.fleets, [shot["square"] for shot in shots]

    first, again, other = played(7), played(7), played(8)
    assert first == again
    assert all(ours != theirs for ours, theirs in zip(first, other, strict=True))


def test_an_automatic_opponent_joins_and_plays_to_the_end(sandbox):
    staged = sandbox.stage("waiting", ruleset="small", rules={"shots": 2}, opponent="automatic")
    assert staged.me.play_out(staged.id)["result"]["reason"] == "sunk"
    staged = sandbox.stage("one_shot_to_lose", ruleset="salvo", opponent="automatic")
    assert staged.me.look(staged.id, wait=30)["result"]["winner"] == 1


@pytest.mark.parametrize(
    ("asked", "error"),
    [
        ({}, ("scenario", "required")),
        ({"scenario": "my_trun"}, ("scenario", "invalid_choice")),
        ({"scenario": "won", "seed": "7"}, ("seed", "invalid")),
        ({"scenario": "won", "options": {"timer": "off"}}, ("options.timer", "conflict")),
        ({"scenario": "ranked_won", "ruleset": "small"}, ("scenario", "conflict")),
        ({"scenario": "opponent_away", "options": {"timer": "daily"}}, ("scenario", "conflict")),
    ],
)
def test_what_cannot_be_staged_is_refused_and_leaves_nothing(sandbox, asked, error):
    before = ok(sandbox.get("/players", limit=200))["results"]
    assert errors(sandbox.controls.post("/sandbox/games", asked)) == [error]
    after = ok(sandbox.get("/players", limit=200))["results"]
    assert {each["username"] for each in after} == {each["username"] for each in before}
