"""Chance that comes out the same each time, for the games that a scenario made."""

from random import Random

from games.engine.state import State
from games.play.store import CHANCE

SEEDS: dict[str, int] = {}


def chance_in(state: State, purpose: str) -> Random:
    """It depends on the point that the game has reached, and not on how often it was asked for before."""
    if state.game_id not in SEEDS:
        return CHANCE
    return Random(f"{SEEDS[state.game_id]} {purpose} {state.next_shot}")
