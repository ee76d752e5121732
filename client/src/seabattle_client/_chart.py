"""What a bot is given to aim by."""

from functools import cache
from string import ascii_uppercase

from seabattle_client._models import Game, Ruleset


class Chart:
    """What a bot knows of the enemy's waters. Squares are names like `B7`, listed in reading order."""

    def __init__(self, game: Game, rules: Ruleset) -> None:
        self.game = game
        self.rules = rules
        enemy = game.opponent
        self.waters = enemy.waters
        self._beside = _neighbours(len(enemy.waters[0]) if enemy.waters else 0, len(enemy.waters))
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
        letters = ascii_uppercase[: len(self.waters[0]) if self.waters else 0]
        rows = [("", letters), *enumerate(self.waters, 1)]
        return "\n".join(f"{number:>2} {' '.join(marks)}" for number, marks in rows)


@cache
def _neighbours(columns: int, rows: int) -> dict[str, list[str]]:
    """Every square in reading order, with those beside it."""
    names = {(x, y): f"{ascii_uppercase[x]}{y + 1}" for y in range(rows) for x in range(columns)}
    return {
        square: [names[near] for near in ((x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)) if near in names]
        for (x, y), square in names.items()
    }
