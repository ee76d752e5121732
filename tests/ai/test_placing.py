from random import Random, SystemRandom
from statistics import mean

from ai.placing import hide_fleet
from games.engine.fleets import Placement, build_fleet
from games.play.charts import empty_chart
from tests.ai.charts import STYLES, drawn, each_ruleset, uniform_layouts
from tests.support.board import BOARD, ways_to_lie


def hidden_layouts(rules, count):
    rng = Random(1)
    return [hide_fleet(empty_chart(rules), rng) for _ in range(count)]


@each_ruleset
def test_the_engine_accepts_every_hidden_fleet(rules):
    kinds = [kind for kind in rules.ships for _ in range(kind.count)]
    layouts = hidden_layouts(rules, 50)
    for layout in layouts:
        ships = [
            next(ship for ship in ways_to_lie(BOARD, kind.name, kind.length) if ship.squares == squares)
            for kind, squares in zip(kinds, layout, strict=True)
        ]
        assert build_fleet(
            rules, [Placement(ship.name, BOARD.names[ship.start], ship.direction) for ship in ships]
        )
    assert len(set(layouts)) == len(layouts)


@each_ruleset
def test_its_longer_ships_lean_to_the_rim_and_seldom_touch(rules):
    def on_rim(layouts):
        return mean(
            sum((ship & BOARD.rim).bit_count() for ship in ships if ship.bit_count() > 1) for ships in layouts
        )

    hidden = hidden_layouts(rules, 100)
    assert on_rim(hidden) > on_rim(uniform_layouts(rules, 100)) + 1
    assert sum(STYLES["apart"][0].admits(BOARD, ships) for ships in hidden) > 40


def test_ships_come_in_the_order_asked_for_from_any_source_of_chance():
    assert [ship.bit_count() for ship in hide_fleet(drawn("", (1, 3, 1, 5, 2), False), SystemRandom())] == [
        1,
        3,
        1,
        5,
        2,
    ]


def test_no_fleet_is_chosen_on_a_crowded_board():
    assert hide_fleet(drawn("", (5,) * 9, may_touch=False), Random(1)) is None


@each_ruleset
def test_a_fleet_keeps_away_from_known_openings(rules):
    opening = BOARD.block(range(5), range(5))

    def ships_found(*openings):
        rng = Random(1)
        fleets = [hide_fleet(empty_chart(rules), rng, openings) for _ in range(20)]
        return sum(bool(ship & opening) for fleet in fleets for ship in fleet)

    assert ships_found(opening, opening) < 0.6 * ships_found()
