"""All that Expert knows of whom it is playing."""

from dataclasses import dataclass

from core.board import Squares

# A fleet without its names: the squares of each ship.
Layout = tuple[Squares, ...]

MOST_FLEETS = 60


@dataclass(frozen=True, slots=True)
class Opponent:
    """`fleets` are those revealed in ended games of this ruleset, oldest first. No field is for this game."""

    human: bool = False
    fleets: tuple[Layout, ...] = ()


STRANGER = Opponent()
