from collections import Counter
from random import Random

import pytest

from core.problems import Problem
from games.engine import crowded_layouts
from games.engine.fleets import Placement, build_fleet, random_fleet
from games.engine.layouts import is_crowded, random_layout
from games.engine.rules import RULESETS
from games.play.charts import empty_chart
from tests.ai.brute_force import every_layout
from tests.support.house_rules import GERMAN, random_rules, ruleset_for, table


def is_legal(rules, fleet):
    asked = [Placement(ship.name, ship.plain["start"], ship.direction) for ship in fleet]
    return build_fleet(rules, asked) == fleet


def test_every_ruleset_is_drawn_exactly_evenly_and_the_german_fleet_is_not():
    assert not any(is_crowded(ruleset.rules) for ruleset in RULESETS.values())
    assert is_crowded(ruleset_for(GERMAN).rules)


def test_whatever_is_accepted_gets_legal_and_varied_fleets():
    rng, crowded = Random(1), 0
    for _ in range(60):
        rules = ruleset_for(random_rules(rng, largest=12)).rules
        fleets = [random_fleet(rules, rng) for _ in range(4)]
        assert all(is_legal(rules, fleet) for fleet in fleets)
        assert len(set(fleets)) > 1
        crowded += is_crowded(rules)
    assert crowded >= 5


def test_a_crowded_board_is_drawn_nearly_evenly():
    rules = ruleset_for(table(5, 5, 4, 3, 2, 2, 1, touching=False)).rules
    every = {frozenset(layout) for layout in every_layout(empty_chart(rules))}
    shape, rng = crowded_layouts.Shape(rules.board, rules.lengths, False), Random(1)
    drawn = [frozenset(crowded_layouts.draw(shape, rng)) for _ in range(1500)]
    assert every.issuperset(drawn)
    wanted, found = (Counter(ship for layout in some for ship in layout) for some in (every, drawn))
    assert max(abs(found[ship] / len(drawn) - times / len(every)) for ship, times in wanted.items()) < 0.035


def test_a_draw_ends_even_if_every_crowd_of_its_own_comes_to_a_dead_end(monkeypatch):
    rules = ruleset_for(GERMAN).rules
    monkeypatch.setattr(crowded_layouts, "_MOST_CROWDS", 0)
    assert is_legal(rules, random_fleet(rules, Random(1)))
    assert random_layout(rules, Random(1)) != random_layout(rules, Random(2))


def test_a_board_can_be_filled():
    rules = ruleset_for(table(5, 5, 5, 5, 5, 5, 5)).rules
    assert sum(random_layout(rules, Random(1))) == rules.board.everywhere


@pytest.mark.parametrize(
    ("rules", "code"),
    [
        (table(5, 7, 8), "ship_too_long"),
        (table(5, 5, *[3] * 9), "no_room"),
        (table(5, 5, 5, 5, 5, 1, touching=False), "no_room"),
        # Their squares add up, but only one column can take a ship of 7.
        (table(5, 9, *[7] * 6), "too_crowded"),
        (table(20, 20, *[10] * 20, touching=False), "too_crowded"),
    ],
)
def test_a_fleet_that_cannot_fit_is_refused_with_the_cause(rules, code):
    with pytest.raises(Problem) as refusal:
        ruleset_for(rules)
    assert [(error["field"], error["code"]) for error in refusal.value.errors] == [("rules.ships", code)]
