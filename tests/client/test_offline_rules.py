"""House rules without a server: reading them as it does, laying fleets out, and playing salvos."""

import random
from collections import Counter
from itertools import combinations, product

import pytest
from seabattle_client import BUILT_IN, OfflineGame, Placement, make_chart
from seabattle_client._board import positions, split_squares
from seabattle_client._offline import crowded
from seabattle_client._offline.fleets import read_fleet
from seabattle_client._offline.house_rules import rules_of
from seabattle_client._offline.layouts import is_crowded
from seabattle_client._rules_in_words import rules_in_words
from seabattle_client._rulesets import Ruleset, ShipClass, as_json

from core.problems import Problem
from games.play.rulesets import present_rules
from tests.support.house_rules import GERMAN, VARIETY, random_rules, ruleset_for, table

NAMED = {
    "ships": [{"name": "Cruiser", "length": 6}, {"length": 3}, {"length": 3}, {"name": "sub", "length": 1}]
}


def test_rules_are_read_and_named_as_the_service_does_and_can_be_laid_out():
    rng = random.Random(1)
    for wanted in [*VARIETY.values(), NAMED, {"shots": None}, *(random_rules(rng, 12) for _ in range(12))]:
        game, theirs = OfflineGame(rules=wanted, seed=1), ruleset_for(wanted).rules
        assert (game.rules.name, as_json(game.rules)) == (theirs.name, as_json(present_rules(theirs)))
        assert read_fleet(game.fleet, game.rules) == game.fleet


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (table(4, 10, 2), "board.columns must be a whole number from 5 to 20, not 4"),
        ({"board": {"columns": 8}}, "board.rows must be .* but it is missing"),
        ({"shots": True}, 'from 1 to 5 or "afloat"'),
        ({"touching": "no"}, "true or false"),
        ({"salvo": True}, "no field 'salvo'"),
        ({"ships": []}, "a list of ships"),
        ({"ships": [5, 4]}, r"ships\[0\] must be an object"),
        ({"ships": [{"length": 1, "count": 11}] * 2}, "at most 20 ships, not 22"),
        ({"ships": [{"name": "a", "length": 1}, {"name": "A", "length": 2}]}, "already a a of length 1"),
        ({"ships": [{"name": "\x1b[2J", "length": 1}]}, "letters, digits"),
        (table(5, 6, 7), "too long for a board of 5 by 6"),
        (table(5, 5, *[5] * 6), "does not fit"),
        (table(6, 6, *[4] * 9), "in the time allowed"),
    ],
)
def test_what_the_service_refuses_is_refused_with_the_cause(rules, cause):
    with pytest.raises(Problem):
        ruleset_for(rules)
    with pytest.raises(ValueError, match=cause):
        OfflineGame(rules=rules)


def test_layouts_for_a_crowded_board_are_close_to_even():
    assert [is_crowded(rules_of("ten_ship", rules)) for rules in (None, GERMAN)] == [False, True]
    rules, rng, draws = rules_of("classic", table(5, 5, 4, 3, 3, 2, touching=False)), random.Random(1), 600
    every = [
        layout
        for layout in product(*(positions(rules.board, kind.length) for kind in rules.fleet))
        if not any(one.reach & other.body for one, other in combinations(layout, 2))
    ]
    exact = Counter(layout[0] for layout in every)
    drawn = Counter(crowded.draw(rules, rng)[0] for _ in range(draws))
    assert drawn.keys() <= exact.keys()
    for way, layouts in exact.items():
        expected = draws * layouts / len(every)
        assert abs(drawn[way] - expected) < 3.5 * expected**0.5


@pytest.mark.parametrize("bot", BUILT_IN)
def test_each_built_in_bot_plays_any_rules(bot):
    rng = random.Random(bot)
    for seed in range(12):
        game = OfflineGame(rules=random_rules(rng, 9), seed=seed)
        assert game.play(BUILT_IN[bot]) >= sum(ship.length for ship in game.fleet)
        assert game.chart.game.won


def test_a_salvo_is_all_or_nothing_and_is_fired_to_its_end():
    rules = table(5, 5, 2, shots=3, together=True)
    game = OfflineGame(rules=rules, fleet=[Placement("destroyer", "A1")])
    game.fire_salvo(["E5", "E4", "A1"])
    for squares, cause in (
        ("B1 C1", "3 squares, not 2"),
        ("B1 C1 A1", "already been"),
        ("B1 C1 b1", "already in"),
    ):
        with pytest.raises(ValueError, match=cause):
            game.fire_salvo(squares)
    with pytest.raises(ValueError, match="called together"):
        game.fire("B1")
    assert [shot.result for shot in game.fire_salvo("B1 C1 D1")] == ["sunk", "miss", "miss"]
    assert (game.over, game.turns, len(game.shots)) == (True, 2, 6)
    with pytest.raises(ValueError, match="one by one"):
        OfflineGame().fire_salvo(["A1"])


def test_the_last_turn_has_no_more_shots_than_squares():
    game = OfflineGame(rules=table(5, 5, 1, shots=4, together=True), fleet=[Placement("patrol_boat", "E5")])
    assert (game.play(lambda chart: chart.unfired[: chart.to_call]), game.turns) == (25, 7)


def test_density_uses_a_hits_name():
    rules = {"hits_name_ship": True}
    # A ship of three could lie on A1, B1 and C1, but the two hits are on different ships.
    apart = make_chart(rules=rules, misses="A2 D1", hits={"B1": "destroyer", "C1": "Carrier"})
    assert apart.hit_names == {"B1": "destroyer", "C1": "carrier"}
    assert BUILT_IN["density"](apart) in ("C2", "C3", "C4", "C5")
    assert BUILT_IN["density"](make_chart(misses="A2 D1", hits="B1 C1")) == "A1"


@pytest.mark.parametrize("typed", ["B7 C8", "b 7,8c", '["B-7", "C08"]', "B7;C8 "])
def test_several_squares_are_read_however_they_are_written(typed):
    assert split_squares(typed) == ["B7", "C8"]
    assert split_squares(f"{typed} 9") == [f"{typed} 9"]


def test_a_ships_name_cannot_command_the_terminal():
    rules = Ruleset(ships=(ShipClass(name="\x1b[2J", length=2, count=3),), touching=False)
    assert rules_in_words(rules)[1] == r"The fleet is 3 x \x1b[2J (2)."
