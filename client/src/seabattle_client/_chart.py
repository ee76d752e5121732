"""What a bot is given to aim by, and asking it for all the squares of a salvo."""

import reprlib
from collections.abc import Callable, Mapping, Sequence

from seabattle_client._board import board_of, neighbours, split_squares
from seabattle_client._models import Game
from seabattle_client._rulesets import Ruleset

CALLED = "?"


class Chart:
    """What a bot knows of the enemy's waters. Squares are names like `B7`, listed in reading order.

    A game's reply does not say which ship a hit named, so `hit_names` brings that from the shots.
    """

    def __init__(
        self, game: Game, rules: Ruleset | None = None, *, hit_names: Mapping[str, str] | None = None
    ) -> None:
        self.game = game
        self.rules = rules = rules or game.rules
        enemy = game.opponent
        self.waters = enemy.waters
        self.board = board_of(enemy.waters)
        marks = list(zip(self.board.squares, "".join(enemy.waters), strict=True))
        self.unfired = [square for square, mark in marks if mark in ".S"]
        self.misses = [square for square, mark in marks if mark == "o"]
        self.hits = [square for square, mark in marks if mark == "x"]
        self.hit_names = {hit: hit_names[hit] for hit in self.hits if hit in hit_names} if hit_names else {}
        self.sunk = list(enemy.sunk)
        self.afloat = sorted((kind.length for kind in rules.fleet), reverse=True)
        for ship in enemy.sunk:
            if ship.length in self.afloat:
                self.afloat.remove(ship.length)
        self.called: list[str] = []
        self.to_call = game.turn.shots if game.turn and rules.together else 1

    def beside(self, square: str) -> list[str]:
        """The squares above, to the left, to the right and below, as far as they are on the board."""
        beside = neighbours(self.board)
        if square not in beside:
            raise ValueError(f"{square!r} is not a square. Name one like B7.")
        return list(beside[square])

    def calling(self, squares: "Answer") -> "Chart":
        """A new chart in which these squares of the salvo are called too, and have no answer yet."""
        chart = Chart(self.game, self.rules, hit_names=self.hit_names)
        marks = dict(zip(self.board.squares, "".join(chart.waters), strict=True))
        for square in map(self.board.read_square, [*self.called, *_squares_in(squares, self.to_call)]):
            if marks[square] == CALLED:
                raise ValueError(f"{square} is already in this salvo.")
            if marks[square] not in ".S":
                raise ValueError(f"{square} has already been fired at.")
            marks[square] = CALLED
            chart.unfired.remove(square)
            chart.called.append(square)
        chart.to_call -= len(chart.called)
        chart.waters = self.board.waters(marks.values())
        return chart

    def __str__(self) -> str:
        rows = [("", self.board.letters), *enumerate(self.waters, 1)]
        return "\n".join(f"{number:>2} {' '.join(marks)}" for number, marks in rows)


# One square, or several of a salvo.
Answer = str | Sequence[str]
Aim = Callable[[Chart], Answer]


def call_squares(chart: Chart, aim: Aim) -> list[str]:
    """One shot, or a whole salvo, for which `aim` is asked until it has named enough.

    Its last answer is left for the game to judge, as any shot is.
    """
    while len(named := _squares_in(aim(chart), chart.to_call)) < chart.to_call:
        chart = chart.calling(named)
    return [*chart.called, *named]


def is_answer(answer: object) -> bool:
    """Whether it is text, or a list of texts. They may still be no squares."""
    return isinstance(answer, list | tuple | str) and all(isinstance(each, str) for each in answer)


def _squares_in(answer: Answer, most: int) -> list[str]:
    if not is_answer(answer) or not answer:
        raise ValueError(f"{reprlib.repr(answer)} is not a square. Name one like B7.")
    squares = split_squares(answer) if isinstance(answer, str) else list(answer)
    if len(squares) > most:
        raise ValueError(f"That is {len(squares)} squares, and only {most} can be called now.")
    return squares
