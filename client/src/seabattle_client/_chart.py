"""What a bot is given to aim by."""

from seabattle_client._board import board_of, neighbours
from seabattle_client._models import Game
from seabattle_client._rulesets import Ruleset


class Chart:
    """What a bot knows of the enemy's waters. Squares are names like `B7`, listed in reading order."""

    def __init__(self, game: Game, rules: Ruleset) -> None:
        self.game = game
        self.rules = rules
        enemy = game.opponent
        self.waters = enemy.waters
        self.board = board_of(enemy.waters)
        self._beside = neighbours(self.board)
        marks = list(zip(self._beside, "".join(enemy.waters), strict=True))
        self.unfired = [square for square, mark in marks if mark in ".S"]
        self.misses = [square for square, mark in marks if mark == "o"]
        self.hits = [square for square, mark in marks if mark == "x"]
        self.sunk = list(enemy.sunk)
        self.afloat = sorted([kind.length for kind in rules.ships for _ in range(kind.count)], reverse=True)
        for ship in enemy.sunk:
            if ship.length in self.afloat:
                self.afloat.remove(ship.length)

    def beside(self, square: str) -> list[str]:
        """The squares above, to the left, to the right and below, as far as they are on the board."""
        if square not in self._beside:
            raise ValueError(f"{square!r} is not a square. Name one like B7.")
        return list(self._beside[square])

    def __str__(self) -> str:
        rows = [("", self.board.letters), *enumerate(self.waters, 1)]
        return "\n".join(f"{number:>2} {' '.join(marks)}" for number, marks in rows)
