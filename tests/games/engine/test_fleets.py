from collections import Counter
from hashlib import sha256
from math import sqrt
from random import Random

import pytest

from ai.chart import Chart
from ai.counting.layouts import count
from core.board import each
from games.engine.fleets import (
    IllegalFleet,
    NoDirection,
    Placement,
    build_fleet,
    commitment,
    random_fleet,
)
from games.engine.layouts import _draws, _shape
from games.engine.rules import CLASSIC, RULESETS, TEN_SHIP
from tests.ai.charts import TABLE
from tests.support.board import BOARD, parse_square
from tests.support.engine import placements
from tests.support.fleets import FLEETS, ships


def changed(ruleset, index, notation):
    fleet = list(FLEETS[ruleset])
    fleet[index : index + 1] = ships(notation) if notation else []
    return placements(fleet)


@pytest.mark.parametrize(
    ("ruleset", "index", "notation", "flaws"),
    [
        ("classic", 4, "destroyer C3 down", [("overlap", 4), ("overlap", 4)]),
        ("classic", 4, "destroyer J1 across", [("off_board", 4)]),
        ("classic", 0, "carrier J7 down", [("off_board", 0)]),
        ("classic", 4, "", [("wrong_ships", None)]),
        ("classic", 4, "cruiser H9 across", [("wrong_ships", None)]),
        ("classic", 5, "destroyer H9 across", [("wrong_ships", None)]),
        ("ten_ship", 9, "patrol_boat A6 across", [("touching", 9)]),
        ("ten_ship", 9, "patrol_boat I6 across", [("touching", 9)]),
        ("ten_ship", 9, "patrol_boat H5 across", [("overlap", 9)]),
    ],
)
def test_an_illegal_fleet_names_each_flaw_and_its_ship(ruleset, index, notation, flaws):
    with pytest.raises(IllegalFleet) as raised:
        build_fleet(RULESETS[ruleset].rules, changed(ruleset, index, notation))
    assert [(flaw.code, flaw.ship) for flaw in raised.value.flaws] == flaws


def test_only_a_one_square_ship_may_go_without_a_direction():
    fleet = placements(FLEETS["ten_ship"])
    fleet[9] = Placement("patrol_boat", fleet[9].start)
    assert build_fleet(TEN_SHIP.rules, fleet)[9].direction == "across"
    fleet[3] = Placement("submarine", fleet[3].start)
    with pytest.raises(NoDirection):
        build_fleet(TEN_SHIP.rules, fleet)


def test_the_commitment_is_the_documented_hash():
    fleet = build_fleet(CLASSIC.rules, placements(FLEETS["classic"]))
    text = (
        "g:1:pepper:battleship/A2/across,carrier/A1/across,cruiser/A3/across,"
        "destroyer/A5/across,submarine/A4/across"
    )
    assert commitment("g", 1, "pepper", fleet) == sha256(text.encode()).hexdigest()


@pytest.mark.parametrize("ruleset", [CLASSIC, TEN_SHIP], ids=["classic", "ten_ship"])
def test_random_fleets_are_legal(ruleset):
    rng = Random(1)
    for _ in range(50):
        fleet = random_fleet(ruleset.rules, rng)
        assert (
            build_fleet(ruleset.rules, [Placement(s.name, BOARD.names[s.start], s.direction) for s in fleet])
            == fleet
        )


def squares_drawn(rules, draws):
    rng = Random(2)
    return Counter(
        square for _ in range(draws) for ship in random_fleet(rules, rng) for square in each(ship.squares)
    )


def assert_near(times, draws, chance):
    assert times / draws == pytest.approx(chance, abs=3.5 * sqrt(chance * (1 - chance) / draws))


def test_classic_fleets_cover_squares_as_often_as_all_layouts_do():
    seen = squares_drawn(CLASSIC.rules, 40_000)
    for name, chance in {"A1": 0.080000, "C1": 0.143477, "B2": 0.142631, "E5": 0.213599}.items():
        assert_near(seen[parse_square(name)], 40_000, chance)


def test_ten_ship_fleets_have_each_length_on_each_square_as_often_as_all_layouts_do():
    draws, rng = 4000, Random(2)
    seen = Counter(ship.squares for _ in range(draws) for ship in random_fleet(TEN_SHIP.rules, rng))
    total, by_position = count(Chart(0, 0, (), (4, 3, 3, 2, 2, 2, 1, 1, 1, 1), False, BOARD))
    expected = {
        position: draws * layouts / total for position, layouts in zip(TABLE.all, by_position, strict=True)
    }
    chi_squared = [(seen[position] - mean) ** 2 / mean for position, mean in expected.items() if mean]
    assert sum(chi_squared) < len(chi_squared) + 3 * sqrt(2 * len(chi_squared))

    # Redrawing only a ship that clashes would show most here: it moves the long ships off the edge.
    inside = sum(1 << row * 10 + column for row in range(1, 9) for column in range(1, 9))
    carriers = [position for position in TABLE.all if position.bit_count() == 4 and position & ~inside]
    assert_near(sum(seen[each] for each in carriers), draws, sum(expected[each] for each in carriers) / draws)


def test_the_bound_on_free_squares_holds_where_ships_are_packed_tightest():
    """Were it ever too low, the last free squares of such a layout could not be drawn."""
    draws, rng, most = _draws(_shape(TEN_SHIP.rules)), Random(3), Counter()
    for _ in range(300):
        blocked = 0
        for number, draw in enumerate(draws):
            if draw.among_free:
                most[number] = max(most[number], 100 - blocked.bit_count())
            fitting = [denied for ship, denied in draw.ships if not ship & blocked]
            blocked |= min(fitting, key=lambda denied: (blocked | denied).bit_count() + 3 * rng.random())
    assert [draws[number].base for number in most] == [60, 56, 53, 49]
    assert all(draws[number].base - 3 <= free <= draws[number].base for number, free in most.items())


def test_a_seed_gives_the_classic_fleets_that_it_always_has():
    rng = Random(7)
    *_, fleet = (random_fleet(CLASSIC.rules, rng) for _ in range(21))
    assert [ship.notation.partition("/")[2] for ship in fleet] == [
        "A4/down",
        "G7/down",
        "C8/across",
        "H7/across",
        "F3/across",
    ]
