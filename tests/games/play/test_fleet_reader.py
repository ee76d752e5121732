"""The API and `arena` accept the same fleets, and refuse the rest in the same words."""

import json

import pytest

from games.engine.rules import RULESETS
from games.trials.fleet_file import BadFleets, read_fleets
from tests.ai.charts import named
from tests.support.fleets import FLEETS, OCCUPIED, ships
from tests.support.players import ok, problem

CLASSIC = FLEETS["classic"]


def squares_read(player, fleet, ruleset="classic"):
    game = ok(player.place(player.create(ruleset=ruleset), fleet))
    by_api = {square for ship in game["players"][0]["fleet"] for square in ship["squares"]}
    (layout,) = read_fleets(json.dumps({"ships": fleet}, indent=2).encode(), RULESETS[ruleset].rules)
    assert set(named(sum(layout)).split()) == by_api
    return by_api


def refusal(player, fleet):
    response = player.place(player.create(), fleet)
    assert problem(response) == (422, "illegal_fleet")
    with pytest.raises(BadFleets) as raised:
        read_fleets(json.dumps(fleet).encode(), RULESETS["classic"].rules)
    assert response.json()["detail"] in str(raised.value)
    return response.json()["detail"]


@pytest.mark.parametrize(
    ("words", "second_square"), [("h H a Horizontally right east", "I8"), ("v V d Vertically south", "H9")]
)
def test_a_direction_by_its_initial_or_another_word(ada, words, second_square):
    for word in words.split():
        fleet = CLASSIC[:4] + ships(f"destroyer H8 {word}")
        assert squares_read(ada, fleet) == {*OCCUPIED["classic"][:-2], "H8", second_square}


@pytest.mark.parametrize(
    ("ruleset", "names"),
    [
        ("classic", {"carrier": "Aircraft Carrier", "battleship": "Battle ship", "submarine": "Sub"}),
        ("classic", {"carrier": "aircraft_carrier"}),
        ("ten_ship", {"carrier": "AircraftCarrier", "patrol_boat": "patrolBoat"}),
    ],
)
def test_a_ship_by_another_of_its_names(ada, ruleset, names):
    fleet = [{**ship, "name": names.get(ship["name"], ship["name"])} for ship in FLEETS[ruleset]]
    assert squares_read(ada, fleet, ruleset) == set(OCCUPIED[ruleset])


def test_the_boxed_games_later_names_are_refused_with_the_cause(ada):
    later = CLASSIC[:2] + ships("Destroyer A3 across", "submarine A4 across", "Patrol-Boat A5 across")
    detail = refusal(ada, later)
    assert "boxed game's later names" in detail
    for name, length in {"carrier": 5, "battleship": 4, "cruiser": 3, "submarine": 3, "destroyer": 2}.items():
        assert f"{name} (length {length})" in detail
    assert "boxed" not in refusal(ada, CLASSIC[:4])


@pytest.mark.parametrize(
    "starts",
    [pytest.param("J2 I2 H2 G2 F2", id="off the board"), pytest.param("A1 B1 C1 D1 E1", id="overlap")],
)
def test_a_fleet_that_would_fit_with_letters_as_rows_is_told_so(ada, starts):
    fleet = [{**ship, "start": start} for ship, start in zip(CLASSIC, starts.split(), strict=True)]
    assert "letters are columns" in refusal(ada, fleet)


def test_a_fleet_that_fits_neither_way_is_not(ada):
    assert "letters" not in refusal(ada, CLASSIC[:4] + ships("destroyer J10 across"))
