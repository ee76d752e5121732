"""A game against a fleet that never fires back, shown to the bot as the service would show it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from math import ceil
from random import Random
from uuid import uuid4

from seabattle_client._chart import Aim, Answer, Chart, call_squares
from seabattle_client._models import Game, Options, Placement, Player, Result, Ship, Shot, Turn
from seabattle_client._offline.fleets import Fleet, kind_called, random_fleet, read_fleet, read_ships
from seabattle_client._offline.house_rules import rules_of
from seabattle_client._rulesets import HouseRules, Ruleset

# A bot that budgets its time by the deadline finds the service's usual one. Nothing enforces it.
SHOT_TIME = timedelta(seconds=30)

_ONE_SHOT = Options(after_hit="fire_again", timer="normal", first_shot="host", computer=None)
_SEVERAL_SHOTS = replace(_ONE_SHOT, after_hit="alternate")
_WON = Result(winner=0, reason="sunk", rated=False, unrated_because="casual", rating_changes=())


class OfflineGame:
    """`fleet` is the one to sink. Without it one is drawn, and `seed` decides which."""

    def __init__(
        self,
        ruleset: str | Ruleset = "classic",
        *,
        rules: HouseRules | None = None,
        fleet: Iterable[Placement] | None = None,
        seed: int | str | None = None,
        game_id: str | None = None,
    ) -> None:
        self.rules = rules_of(ruleset, rules)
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
    def turns(self) -> int:
        """How many have been begun."""
        return turns_for(self.rules, len(self.shots))

    @property
    def chart(self) -> Chart:
        return self._view.chart(len(self.shots), self._shots_left)

    def fire(self, square: str) -> Shot:
        """A square that is malformed, or has been tried, is a ValueError and changes nothing."""
        self._require_unfinished()
        if self.rules.together and self._shots_left > 1:
            raise ValueError(f"This turn's {self._shots_left} squares are called together. Use fire_salvo.")
        return self._shoot(self.rules.board.read_square(square))

    def fire_salvo(self, squares: Answer) -> list[Shot]:
        """A whole turn, fired to its end even if the last ship sinks first. A bad square stops all of it."""
        self._require_unfinished()
        if not self.rules.together:
            raise ValueError("This game's shots are answered one by one. Fire each by itself.")
        chart = self.chart.calling(squares)
        if chart.to_call:
            raise ValueError(f"This turn's salvo is {self._shots_left} squares, not {len(chart.called)}.")
        return [self._shoot(square) for square in chart.called]

    def move(self, aim: Aim) -> list[Shot]:
        """Let `aim` fire one shot, or one salvo."""
        self._require_unfinished()
        squares = call_squares(self.chart, aim)
        return self.fire_salvo(squares) if self.rules.together else [self.fire(squares[0])]

    def play(self, aim: Aim) -> int:
        """Let `aim` fire until the fleet has sunk, and give the number of shots."""
        while not self.over:
            self.move(aim)
        return len(self.shots)

    @property
    def _shots_left(self) -> int:
        whole, fired = _whole_turn(self.rules), len(self.shots)
        return min(whole - fired % whole, len(self._view.marks) - fired)

    def _require_unfinished(self) -> None:
        if self.over:
            raise ValueError("The game is over: every ship has sunk.")

    def _shoot(self, square: str) -> Shot:
        view, ship = self._view, self._ship_on.get(square)
        view.mark(square, "x" if ship else "o")
        if ship and self.rules.hits_name_ship:
            view.hit_names[square] = ship.name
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
            ship_name=view.hit_names.get(square),
        )
        self.shots.append(shot)
        return shot


def turns_for(rules: Ruleset, shots: int) -> int:
    return ceil(shots / _whole_turn(rules))


def _whole_turn(rules: Ruleset) -> int:
    """Nobody fires back, so all the shooter's ships stay afloat."""
    return rules.shots_in_turn(len(rules.fleet), len(rules.board.squares))


def make_chart(
    ruleset: str | Ruleset = "classic",
    *,
    rules: HouseRules | None = None,
    misses: Iterable[str] = (),
    hits: Iterable[str] | Mapping[str, str] = (),
    sunk: Iterable[Placement] = (),
) -> Chart:
    """A position to try a bot on, at the start of a turn.

    Squares may also be given as one string, such as `"A1 B2"`, and `hits` as a mapping to their ships' names.
    """
    view = _View(rules_of(ruleset, rules), None)
    read_square = view.rules.board.read_square
    for ship in read_ships(sunk, view.rules):
        view.sink(ship)
    for mark, squares in (("o", misses), ("x", hits)):
        for square in squares.replace(",", " ").split() if isinstance(squares, str) else squares:
            view.mark(read_square(square), mark)
    if isinstance(hits, Mapping):
        view.hit_names = {read_square(hit): kind_called(name, view.rules).name for hit, name in hits.items()}
    fired = sum(mark != "." for mark in view.marks.values())
    return view.chart(fired, min(_whole_turn(view.rules), len(view.marks) - fired))


class _View:
    """What the shots have shown. It holds no hidden ship, so a chart made from it cannot."""

    def __init__(self, rules: Ruleset, game_id: str | None) -> None:
        self.rules = rules
        self.marks = dict.fromkeys(rules.board.squares, ".")
        self.hit_names: dict[str, str] = {}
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

    def chart(self, shots: int, shots_left: int) -> Chart:
        now, afloat = datetime.now(UTC), self._me.afloat - len(self.sunk)
        waters = self.rules.board.waters(self.marks.values())
        game = Game(
            id=self._id,
            status="firing" if afloat else "finished",
            ruleset=self.rules.name,
            rules=self.rules,
            ranked=False,
            visibility="private",
            options=_ONE_SHOT if self.rules.shots == 1 else _SEVERAL_SHOTS,
            you=0,
            turn=Turn(seat=0, number=shots + 1, shots=shots_left) if afloat else None,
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
        return Chart(game, hit_names=self.hit_names)


@lru_cache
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
