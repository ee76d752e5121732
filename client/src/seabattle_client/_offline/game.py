"""A game against a fleet that never fires back, shown to the bot as the service would show it."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import cache
from random import Random
from uuid import uuid4

from seabattle_client._chart import Chart
from seabattle_client._models import Game, Options, Placement, Player, Result, Ship, Shot, Turn
from seabattle_client._offline.fleets import Fleet, random_fleet, read_fleet, read_ships, rules_of
from seabattle_client._rulesets import Ruleset

# A bot that budgets its time by the deadline finds the service's usual one. Nothing enforces it.
SHOT_TIME = timedelta(seconds=30)

_OPTIONS = Options(after_hit="fire_again", timer="normal", first_shot="host", computer=None)
_WON = Result(winner=0, reason="sunk", rated=False, unrated_because="casual", rating_changes=())


class OfflineGame:
    """`fleet` is the one to sink. Without it one is drawn, and `seed` decides which."""

    def __init__(
        self,
        ruleset: str | Ruleset = "classic",
        *,
        fleet: Iterable[Placement] | None = None,
        seed: int | str | None = None,
        game_id: str | None = None,
    ) -> None:
        self.rules = rules_of(ruleset)
        self.fleet = (
            random_fleet(self.rules, Random(seed)) if fleet is None else read_fleet(fleet, self.rules)
        )
        self.shots: list[Shot] = []
        self._ship_on = {square: ship for ship in self.fleet for square in ship.squares}
        self._view = _View(self.rules, game_id)

    @property
    def over(self) -> bool:
        return len(self._view.sunk) == len(self.fleet)

    @property
    def chart(self) -> Chart:
        return self._view.chart(len(self.shots))

    def fire(self, square: str) -> Shot:
        """A square that is malformed, or has been tried, is a ValueError and changes nothing."""
        if self.over:
            raise ValueError("The game is over: every ship has sunk.")
        square, view = self.rules.board.read_square(square), self._view
        ship = self._ship_on.get(square)
        view.mark(square, "x" if ship else "o")
        sunk = ship if ship and all(view.marks[part] == "x" for part in ship.squares) else None
        if sunk:
            view.sink(sunk)
            # The service lists them in the fleet's order, and not as they sank.
            view.sunk = tuple(sorted(view.sunk, key=self.fleet.index))
        shot = Shot(
            number=len(self.shots) + 1,
            seat=0,
            square=square,
            result="sunk" if sunk else "hit" if ship else "miss",
            automatic=False,
            at=datetime.now(UTC),
            ship=sunk,
        )
        self.shots.append(shot)
        return shot

    def play(self, aim: Callable[[Chart], str]) -> int:
        """Let `aim` fire until the fleet has sunk, and give the number of shots."""
        while not self.over:
            self.fire(aim(self.chart))
        return len(self.shots)


def make_chart(
    ruleset: str | Ruleset = "classic",
    *,
    misses: Iterable[str] = (),
    hits: Iterable[str] = (),
    sunk: Iterable[Placement] = (),
) -> Chart:
    """A position to try a bot on. Squares may also be given as one string, such as `"A1 B2"`."""
    view = _View(rules_of(ruleset), None)
    for ship in read_ships(sunk, view.rules):
        view.sink(ship)
    for mark, squares in (("o", misses), ("x", hits)):
        for square in squares.replace(",", " ").split() if isinstance(squares, str) else squares:
            view.mark(view.rules.board.read_square(square), mark)
    return view.chart(sum(mark != "." for mark in view.marks.values()))


class _View:
    """What the shots have shown. It holds no hidden ship, so a chart made from it cannot."""

    def __init__(self, rules: Ruleset, game_id: str | None) -> None:
        self.rules = rules
        self.marks = dict.fromkeys(rules.board.squares, ".")
        self.sunk: Fleet = ()
        self._id = game_id or f"offline-{uuid4().hex[:8]}"
        self._me = _own_side(rules)
        self._created_at = datetime.now(UTC)

    def mark(self, square: str, mark: str) -> None:
        if self.marks[square] != ".":
            raise ValueError(f"{square} has already been fired at.")
        self.marks[square] = mark

    def sink(self, ship: Ship) -> None:
        self.sunk += (ship,)
        for square in ship.squares:
            self.marks[square] = "#"

    def chart(self, shots: int) -> Chart:
        now, afloat = datetime.now(UTC), self._me.afloat - len(self.sunk)
        waters = self.rules.board.waters(self.marks.values())
        game = Game(
            id=self._id,
            status="firing" if afloat else "finished",
            ruleset=self.rules.name,
            ranked=False,
            visibility="private",
            options=_OPTIONS,
            you=0,
            turn=Turn(seat=0, number=shots + 1) if afloat else None,
            deadline=now + SHOT_TIME if afloat else None,
            server_time=now,
            last_event=shots,
            created_at=self._created_at,
            ended_at=None if afloat else now,
            invite=None,
            rematch_of=None,
            rematch=None,
            players=(self._me, _player(1, afloat, waters, self.sunk, None)),
            result=None if afloat else _WON,
            tournament=None,
            decline_reason=None,
            pace="live",
            plan=None,
        )
        return Chart(game, self.rules)


@cache
def _own_side(rules: Ruleset) -> Player:
    fleet = random_fleet(rules, Random(0))
    occupied = {square for ship in fleet for square in ship.squares}
    waters = rules.board.waters("S" if square in occupied else "." for square in rules.board.squares)
    return _player(0, len(fleet), waters, (), fleet)


def _player(seat: int, afloat: int, waters: tuple[str, ...], sunk: Fleet, fleet: Fleet | None) -> Player:
    return Player(
        seat=seat,
        username=("you", "offline")[seat],
        kind="bot",
        rating=None,
        ready=True,
        timeouts=0,
        away_until=None,
        afloat=afloat,
        fleet_commitment=None,
        house=False,
        sunk=sunk,
        fleet=fleet,
        waters=waters,
    )
