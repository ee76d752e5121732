"""What a bot knows of the enemy's waters."""

from collections import Counter
from string import ascii_uppercase

from seabattle_client._models import Game, Ruleset


class Chart:
    """Squares are names like `B7`, listed in reading order."""

    def __init__(self, game: Game, rules: Ruleset) -> None:
        self.game = game
        self.rules = rules
        enemy = game.opponent
        self._places = {
            f"{ascii_uppercase[column]}{row + 1}": (column, row)
            for row, marks in enumerate(enemy.waters)
            for column in range(len(marks))
        }
        self._names = {place: square for square, place in self._places.items()}

        def marked(marks: str) -> list[str]:
            return [square for square, (x, y) in self._places.items() if enemy.waters[y][x] in marks]

        self.unfired = marked(".S")
        self.misses = marked("o")
        self.hits = marked("x")
        self.sunk = list(enemy.sunk)
        fleet = Counter(kind.length for kind in rules.ships for _ in range(kind.count))
        self.afloat = sorted((fleet - Counter(ship.length for ship in enemy.sunk)).elements(), reverse=True)

    def beside(self, square: str) -> list[str]:
        """The squares above, to the left, to the right and below, as far as they are on the board."""
        if square not in self._places:
            raise ValueError(f"{square!r} is not a square. Name one like B7.")
        x, y = self._places[square]
        near = [(x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)]
        return [self._names[place] for place in near if place in self._names]
