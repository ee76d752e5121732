from collections import Counter
from hashlib import sha256
from math import sqrt
from random import Random

import pytest

from games.engine.fleets import IllegalFleet, NoDirection, Placement, build_fleet, commitment, random_fleet
from games.engine.rules import CLASSIC, RULESETS, TEN_SHIP
from games.engine.squares import each, parse_square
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


@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_random_fleets_are_legal(ruleset):
    rng = Random(1)
    for _ in range(50):
        fleet = random_fleet(ruleset.rules, rng)
        assert build_fleet(ruleset.rules, [Placement(s.name, s.start, s.direction) for s in fleet]) == fleet


@pytest.mark.parametrize(
    ("ruleset", "draws", "exact"),
    [
        (CLASSIC, 40_000, {"A1": 0.080000, "C1": 0.143477, "B2": 0.142631, "E5": 0.213599}),
        (TEN_SHIP, 400, {"A1": 0.236312, "C1": 0.256418, "B2": 0.147662, "E5": 0.182539}),
    ],
    ids=RULESETS,
)
def test_random_fleets_cover_squares_as_often_as_all_layouts_do(ruleset, draws, exact):
    rng = Random(2)
    seen = Counter(
        square
        for _ in range(draws)
        for ship in random_fleet(ruleset.rules, rng)
        for square in each(ship.squares)
    )
    for name, chance in exact.items():
        error = sqrt(chance * (1 - chance) / draws)
        assert seen[parse_square(name)] / draws == pytest.approx(chance, abs=3 * error)
