"""A game at one moment, and the step from one moment to the next."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, Concatenate, NamedTuple, ParamSpec

from core.board import Board, Square, Squares
from core.shapes import ClosedEnum, Event
from games.engine.fleets import Fleet
from games.engine.rules import Options, Rules, TimerLengths

Seat = int
SEATS = (0, 1)
COMPUTER_SEAT = 1
JsonObject = dict[str, Any]
Arguments = ParamSpec("Arguments")


class Status(ClosedEnum):
    WAITING = "waiting"
    PLACING = "placing"
    FIRING = "firing"
    FINISHED = "finished"
    ABORTED = "aborted"


LIVE = (Status.WAITING, Status.PLACING, Status.FIRING)


class Reason(StrEnum):
    SUNK = "sunk"
    LEFT = "left"
    TIMEOUT = "timeout"
    DISCONNECTED = "disconnected"
    ADJUDICATED = "adjudicated"
    CANCELLED = "cancelled"
    DECLINED = "declined"
    EXPIRED = "expired"
    STAFF = "staff"


class Pauser(StrEnum):
    STAFF = "staff"
    ORGANISER = "organiser"


class Pause(NamedTuple):
    """A note from each who holds the game, the latest last, and the timers as they stood at `since`."""

    notes: tuple[tuple[Pauser, str], ...]
    since: datetime
    deadline: datetime | None
    away_until: tuple[datetime | None, ...]


class Refused(Exception):
    """A move that the rules do not allow now. `code` is the API's error code."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail


@dataclass(frozen=True, slots=True)
class Setup:
    """What is fixed when a game is made. `timers` is None with the timer off."""

    rules: Rules
    options: Options
    timers: TimerLengths | None
    # The version of the stored format that it was made in. None for one that has not been read back.
    stored_in: int | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Side:
    """One player and their own waters. `struck` is the squares that the opponent has fired at.

    `plan` is the shots to be fired for them in a slow game. It is empty whenever it is their turn.
    """

    computer: bool = False
    rating: int | None = None
    fleet: Fleet = ()
    salt: str | None = None
    struck: Squares = 0
    timeouts: int = 0
    away_since: datetime | None = None
    away_until: datetime | None = None
    plan: tuple[Square, ...] = ()

    @property
    def ready(self) -> bool:
        return self.salt is not None

    @property
    def sunk(self) -> Fleet:
        return tuple(ship for ship in self.fleet if not ship.squares & ~self.struck)

    @property
    def occupied(self) -> Squares:
        return sum(ship.squares for ship in self.fleet)


@dataclass(frozen=True, slots=True)
class State:
    """`deadline` is the placing or shot timer. `closes_at` ends a game that has no timer running."""

    game_id: str
    setup: Setup
    status: Status = Status.WAITING
    sides: tuple[Side | None, Side | None] = (None, None)
    turn: Seat | None = None
    deadline: datetime | None = None
    closes_at: datetime | None = None
    winner: Seat | None = None
    reason: Reason | None = None
    # Of the present turn.
    shots_left: int = 0
    pause: Pause | None = None

    @property
    def board(self) -> Board:
        return self.setup.rules.board

    @property
    def over(self) -> bool:
        return self.reason is not None

    @property
    def full(self) -> bool:
        return all(self.sides)

    @property
    def slow(self) -> bool:
        return self.setup.options.slow

    @property
    def next_shot(self) -> int:
        return 1 + sum(side.struck.bit_count() for side in self.sides if side)

    @property
    def computer_to_fire(self) -> bool:
        return self.turn is not None and self.side(self.turn).computer and not self.pause

    def side(self, seat: Seat) -> Side:
        side = self.sides[seat]
        assert side is not None, "the seat is empty"
        return side

    def awaits(self, seat: Seat) -> bool:
        """Whether the player has a fleet to declare ready, or the turn. A paused game awaits nobody."""
        if self.pause:
            return False
        return self.turn == seat or (self.status is Status.PLACING and not self.side(seat).ready)

    def has_moved(self, seat: Seat) -> bool:
        """Whether the player has declared ready or fired, for themselves.

        A player who is made ready by the timer has one time-out, and forfeits at the next without a shot.
        So any shot, even an automatic one, shows that its player made a move.
        """
        side = self.side(seat)
        return bool(self.side(1 - seat).struck) or (side.ready and not side.timeouts)

    def seating(self, seat: Seat, side: Side) -> "State":
        return replace(self, sides=(side, self.sides[1]) if seat == 0 else (self.sides[0], side))

    def changing(self, seat: Seat, **changes: Any) -> "State":
        return self.seating(seat, replace(self.side(seat), **changes))


class Step(NamedTuple):
    """The state after a move, and the events that tell of it."""

    state: State
    events: tuple[Event, ...] = ()

    def then(
        self,
        move: Callable[Concatenate[State, Arguments], "Step"],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> "Step":
        state, events = move(self.state, *args, **kwargs)
        return Step(state, self.events + events)


def require_live(state: State) -> None:
    if state.over:
        raise Refused("game_over", "This game has ended. Start another, or ask for a rematch.")


def require_playable(state: State) -> None:
    require_live(state)
    if state.pause:
        raise Refused("paused", "This game is paused, and no timer is running. Move when it goes on.")
