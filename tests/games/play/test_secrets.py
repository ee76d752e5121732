"""Nothing that others receive depends on a hidden ship."""

import random
import re
from dataclasses import replace

import pytest

from ai.players import choose_salvo
from games.engine.fleets import build_fleet
from games.engine.rules import Level
from games.play import computer
from games.play.charts import chart_of
from games.play.loading import read
from tests.support.engine import placements
from tests.support.fleets import FLEETS, ships
from tests.support.players import ok, placing

SHOTS = ["A5", "B5", "A1", "F10"]
MOVED = {
    "classic": ships(
        "carrier A1 down",
        "battleship J4 down",
        "cruiser D7 across",
        "submarine F2 down",
        "destroyer A5 across",
    ),
    "ten_ship": ships(
        "carrier A1 across",
        "battleship J1 down",
        "battleship A9 across",
        "submarine H9 down",
        "submarine E7 across",
        "submarine A5 across",
        "patrol_boat G2 across",
        "patrol_boat J10 across",
        "patrol_boat A7 across",
        "patrol_boat E4 across",
    ),
}
MOVED["classic"][:2] = ships("battleship A1 down", "carrier J4 down")


def all_that_others_receive(api, hider, seeker, ruleset, fleet):
    received = []

    def collect():
        for viewer in (seeker, api):
            paths = (f"/games/{game}", f"/games/{game}/events", f"/games/{game}/shots", "/games?status=live")
            received.extend(viewer.get(path) for path in paths)
        received.append(seeker.get("/me/games", status="live"))

    game = placing(seeker, hider, ruleset, after_hit="fire_again")
    ok(seeker.place(game, FLEETS[ruleset]))
    collect()
    ok(hider.place(game, fleet))
    collect()
    for player in (hider, seeker):
        ok(player.act(game, "ready"))
    for square in SHOTS:
        received.append(seeker.fire(game, square))
        collect()
    ok(seeker.act(game, "leave"))
    incidental = rf"{game}|\d{{4}}-\d\d-\d\dT[\d:.]+Z|[0-9a-f]{{64}}"
    return [
        ({**response.headers, "x-request-id": None}, re.sub(incidental, "_", response.text))
        for response in received
    ]


@pytest.mark.parametrize("ruleset", FLEETS)
def test_moving_unhit_ships_changes_nothing_that_others_receive(api, ada, bob, ruleset):
    here, there = (
        all_that_others_receive(api, ada, bob, ruleset, fleets[ruleset]) for fleets in (FLEETS, MOVED)
    )
    assert here == there


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize(
    ("ruleset", "size"), [("classic", 1), ("classic", 5), ("ten_ship", 1), ("ten_ship", 3)]
)
def test_moving_unhit_ships_cannot_change_the_computers_choice(ada, ruleset, size, level):
    state = read(ada.create(ruleset=ruleset)).state
    rules, choices = state.setup.rules, []
    for fleets in (FLEETS, MOVED):
        fleet, rng = build_fleet(rules, placements(fleets[ruleset])), random.Random(7)
        # A5 and B5 sink a ship, F10 misses and A1 hits.
        positions = [replace(state.side(0), fleet=fleet, struck=3 << 40 | 1 << 95 | hit) for hit in (0, 1)]
        charts = [chart_of(rules, side) for side in positions] * (10 // size)
        choices.append([choose_salvo(chart, size, level, rng) for chart in charts])
    assert choices[0] == choices[1]


def test_no_layout_salt_or_id_follows_from_a_seed(ada, bob):
    drawn = []
    for _ in range(2):
        random.seed(1)
        game = ada.create()
        ok(ada.act(game, "ready"))
        ok(ada.act(game, "leave"))
        last = ada.events(game)[-1]
        drawn += [game, *last["salts"], *map(str, last["fleets"])]
        assert all(re.fullmatch("[0-9a-f]{32}", salt) for salt in last["salts"])
    assert len(set(drawn)) == len(drawn)
    assert isinstance(computer.CHANCE, random.SystemRandom)
