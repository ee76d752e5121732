"""The pieces that events are made of. An event is plain JSON, and holds no secret before the last."""

from datetime import datetime
from typing import Any

from games.engine.fleets import commitment
from games.engine.state import Event, Seat, State


def stamp(moment: datetime | None) -> str | None:
    """RFC 3339 with milliseconds, for a time in UTC."""
    return moment.isoformat(timespec="milliseconds")[:-6] + "Z" if moment else None


def unstamp(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def event(kind: str, now: datetime, **carried: Any) -> Event:
    return {"type": kind, "at": stamp(now), **carried}


def turn_of(state: State) -> dict[str, int] | None:
    return None if state.turn is None else {"seat": state.turn, "number": state.next_shot}


def commitment_of(state: State, seat: Seat) -> str | None:
    side = state.side(seat)
    return side.salt and commitment(state.game_id, seat, side.salt, side.fleet)
