"""A game's events. Each is plain JSON, and holds no secret before the last."""

from datetime import datetime
from typing import Annotated, Literal, TypedDict

from core.shapes import Between, EventTypes, Stamped, Timestamp, closed_enum, open_enum, stamp
from games.engine.fleets import commitment
from games.engine.ships import ShipJson
from games.engine.state import Pause, Pauser, Reason, Seat, State, Status

GAME_EVENTS = EventTypes("GameEvent")

SeatNumber = Annotated[Seat, Between(0, 1)]
Deadline = Annotated[Timestamp | None, "When the timer runs out. Null with none running."]


class Turn(TypedDict):
    seat: SeatNumber
    number: Annotated[int, "The number of the next shot."]
    shots: Annotated[int, "How many the turn has left, that one included."]


class Shot(TypedDict):
    number: Annotated[int, "From 1, through the whole game."]
    seat: SeatNumber
    square: str
    result: Annotated[str, closed_enum(["miss", "hit", "sunk"])]
    automatic: Annotated[bool, "Taken for a player whose time ran out."]
    at: Timestamp
    ship: Annotated[ShipJson | None, "Null unless sunk."]
    ship_name: Annotated[
        str | None, "The ship that it hit or sank, if the rules have `hits_name_ship`. Else null."
    ]


class PauseJson(TypedDict):
    by: Annotated[Pauser, "`organiser` if its tournament is paused."]
    note: Annotated[str, "Why, for the players. It may be empty."]
    since: Timestamp


class Sitter(TypedDict):
    seat: SeatNumber
    rating: Annotated[int | None, "When the game began. Null unless it is ranked."]


class Outcome(TypedDict):
    winner: Annotated[SeatNumber | None, "Null if aborted."]
    reason: Reason


class SeatTaken(Stamped):
    """As stored. It is published as `PlayerJoined`, with a name that is looked up when it is read."""

    type: Literal["player_joined"]
    player: Sitter


@GAME_EVENTS
class PlacingStarted(Stamped):
    """Each player now has a random layout."""

    type: Literal["placing_started"]
    deadline: Deadline


@GAME_EVENTS
class PlayerReady(Stamped):
    """A player's fleet is fixed."""

    type: Literal["player_ready"]
    seat: SeatNumber
    automatic: bool
    fleet_commitment: str


@GAME_EVENTS
class FiringStarted(Stamped):
    """Both are ready."""

    type: Literal["firing_started"]
    turn: Turn
    deadline: Deadline


@GAME_EVENTS
class TimedOut(Stamped):
    """Comes before the automatic ready, shot or forfeit."""

    type: Literal["timed_out"]
    seat: SeatNumber
    timeouts: int


@GAME_EVENTS
class ShotFired(Stamped):
    """A shot that is not automatic also clears its player's time-outs."""

    type: Literal["shot_fired"]
    shot: Shot
    turn: Turn | None
    deadline: Deadline


@GAME_EVENTS
class PlayerAway(Stamped):
    """A player's last stream has closed."""

    type: Literal["player_away"]
    seat: SeatNumber
    away_until: Timestamp


@GAME_EVENTS
class PlayerBack(Stamped):
    """A player is no longer away."""

    type: Literal["player_back"]
    seat: SeatNumber
    away_until: Timestamp | None


@GAME_EVENTS
class DeadlineExtended(Stamped):
    """The running timers have been given more time."""

    type: Literal["deadline_extended"]
    deadline: Deadline
    away_until: Annotated[list[Timestamp | None], Between(2, 2), "By seat."]
    reason: Annotated[str, open_enum(["outage", "staff"])]


@GAME_EVENTS
class Paused(Stamped):
    """The timers stand still, nobody is away, and moves are refused. It comes again if the note changes."""

    type: Literal["paused"]
    pause: PauseJson
    deadline: Deadline


@GAME_EVENTS
class Resumed(Stamped):
    """The game goes on, with at least the time that it had."""

    type: Literal["resumed"]
    deadline: Deadline
    away_until: Annotated[list[Timestamp | None], Between(2, 2), "By seat."]


class LastEvent(Stamped):
    type: Literal["game_ended"]
    status: Status
    turn: Turn | None
    deadline: Deadline
    fleets: Annotated[list[list[ShipJson] | None], Between(2, 2), "By seat."]
    salts: Annotated[list[str | None], Between(2, 2), "By seat."]


class Decided(LastEvent):
    """As the rules leave it. It is stored as `GameEnded`, once its result says how it was rated."""

    result: Outcome


def unstamp(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def turn_of(state: State) -> Turn | None:
    if state.turn is None:
        return None
    return {"seat": state.turn, "number": state.next_shot, "shots": state.shots_left}


def pause_of(pause: Pause) -> PauseJson:
    by, note = pause.notes[-1]
    return {"by": by, "note": note, "since": stamp(pause.since)}


def commitment_of(state: State, seat: Seat) -> str | None:
    side = state.side(seat)
    return side.salt and commitment(state.game_id, seat, side.salt, side.fleet)
