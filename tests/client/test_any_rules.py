"""Random legal rules, played to the end against every level, and the verifier's verdict on each record."""

import logging
from copy import deepcopy
from math import prod
from random import Random

import pytest
from seabattle_client import verify_record
from seabattle_client.errors import BadRecord

from games.engine.rules import Level
from games.lobby import seating
from games.play import computer, store
from games.play.loading import read
from tests.support import tasks
from tests.support.house_rules import random_rules
from tests.support.players import ok, unfired

# For each of a level's games: the longest side that its board may have, and the fewest squares.
BOARDS = ((5, 25), (6, 25), (6, 25), (7, 25), (20, 200))


def play(player, level, rules, rng):
    """The player knows where the ships are. It misses often on a small board, and seldom on a large one."""
    game = player.create(rules=rules, options={"computer": level})
    seen = ok(player.act(game, "ready"))
    ships = {square for ship in read(game).state.side(1).fleet for square in ship.plain["squares"]}
    squares = unfired(seen)
    wasted = rng.sample(squares, min(len(squares), 15) if len(squares) > 49 else len(squares))
    order = rng.sample(sorted(ships.union(wasted)), len(ships.union(wasted)))
    order += [square for square in squares if square not in order]
    while turn := seen["turn"]:
        if turn["seat"] == 1:
            while (state := read(game).state).computer_to_fire:
                tasks.computer_shot(game, state.next_shot)
            seen = player.look(game)
        elif seen["rules"]["together"]:
            seen = ok(player.salvo(game, [order.pop(0) for _ in range(turn["shots"])]), 201)["game"]
        else:
            seen = ok(player.fire(game, order.pop(0)), 201)["game"]
    assert seen["result"]["reason"] == "sunk"
    return ok(player.get(f"/games/{game}/record"))


def fired(record):
    return [event for event in record["events"] if event["type"] == "shot_fired"]


def change_an_answer(record, rng):
    shot = rng.choice(fired(record))["shot"]
    shot["result"] = "hit" if shot["result"] == "miss" else "miss"


def change_a_name(record, rng):
    shot = rng.choice([event["shot"] for event in fired(record) if event["shot"]["result"] != "miss"])
    shot["ship_name"] = None if shot["ship_name"] else record["rules"]["ships"][0]["name"]


def give_a_turn_another_shot(record, rng):
    rng.choice([event["turn"] for event in record["events"] if event.get("turn")])["shots"] += 1


def give_a_shot_to_the_other_seat(record, rng):
    rng.choice(fired(record))["shot"]["seat"] ^= 1


def drop_the_last_shot(record, rng):
    del record["events"][-2]
    record["events"][-1]["id"] = record["game"]["last_event"] = len(record["events"])


def restate_the_rules(record, rng):
    for rules in (record["rules"], record["game"]["rules"]):
        rules["hits_name_ship"] ^= True


def show_other_rules_in_the_game(record, rng):
    record["game"]["rules"][rng.choice(["touching", "together"])] ^= True


def call_it_a_ruleset(record, rng):
    record["rules"]["name"] = record["game"]["ruleset"] = rng.choice(["classic", "salvo", "small"])


def change_a_salt(record, rng):
    record["events"][-1]["salts"][rng.randrange(2)] += "0"


CHANGES = (
    change_an_answer,
    change_a_name,
    give_a_turn_another_shot,
    give_a_shot_to_the_other_seat,
    drop_the_last_shot,
    restate_the_rules,
    show_other_rules_in_the_game,
    call_it_a_ruleset,
    change_a_salt,
)


def is_accepted(record):
    try:
        verify_record(record)
    except BadRecord:
        return False
    return True


@pytest.mark.parametrize("level", [level.value for level in Level])
def test_a_level_plays_random_rules_and_only_the_true_record_verifies(ada, level, caplog, monkeypatch):
    rng = Random(level)
    for module in (seating, store, computer):
        monkeypatch.setattr(module, "CHANCE", Random(level))
    for side, squares in BOARDS:
        rules = random_rules(rng, side)
        while prod(rules["board"].values()) < squares:
            rules = random_rules(rng, side)
        record = play(ada, level, rules, rng)
        verify_record(record)
        for change in CHANGES:
            changed = deepcopy(record)
            change(changed, rng)
            assert not is_accepted(changed), (change.__name__, rules)
    assert [line.getMessage() for line in caplog.records if line.levelno >= logging.ERROR] == []
