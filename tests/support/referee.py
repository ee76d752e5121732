"""OpenSpiel referees `classic` with alternating turns."""

import re
from random import Random

import pyspiel

from games.engine.firing import fire
from games.engine.fleets import random_fleet
from games.engine.placing import place_and_declare
from games.engine.rules import CLASSIC
from tests.support.engine import NOON, placing

RESULTS = {"W": "miss", "H": "hit", "S": "sunk"}


def compare_with_openspiel(games):
    game = pyspiel.load_game(
        "battleship",
        {
            "ship_sizes": "[5;4;3;3;2]",
            "ship_values": "[1;1;1;1;1]",
            "num_shots": 100,
            "allow_repeated_shots": False,
        },
    )
    rng = Random(500)
    for _ in range(games):
        referee, state = game.new_initial_state(), placing()
        fleets = [random_fleet(CLASSIC.rules, rng) for _ in range(2)]
        for pair in zip(*fleets, strict=True):
            for ship in pair:
                referee.apply_action_with_legality_check(
                    (100 if ship.direction == "across" else 200) + ship.start
                )
        for seat, fleet in enumerate(fleets):
            state = place_and_declare(state, seat, fleet, NOON, rng).state

        targets = [rng.sample(range(100), 100) for _ in range(2)]
        results = [[], []]
        while not state.over:
            seat = state.turn
            assert referee.current_player() == seat
            square = targets[seat].pop()
            referee.apply_action(square)
            state, events = fire(state, seat, square, NOON)
            results[seat].append(events[0]["shot"]["result"])

        assert referee.is_terminal()
        assert referee.returns()[state.winner] > 0
        for seat in (0, 1):
            told = re.findall(r"/shot_\d_\d:([WHS])", referee.information_state_string(seat))
            assert [RESULTS[letter] for letter in told] == results[seat]
