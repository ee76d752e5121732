"""What a viewer sees of a game. It is built here alone, by listing what is shown."""

from dataclasses import asdict
from functools import cache

from games.engine.events import commitment_of, stamp, turn_of
from games.engine.rules import Options
from games.engine.squares import SIZE, Squares, each
from games.engine.state import SEATS, Plain, Seat, Side, Status
from games.play.loading import Table


def summary(table: Table, account_id: str | None) -> Plain:
    state = table.state
    return {
        "id": table.id,
        "status": state.status,
        "ruleset": state.setup.rules.name,
        "ranked": table.ranked,
        "visibility": table.visibility,
        "options": _options(state.setup.options),
        "you": table.seat_of(account_id),
        "turn": turn_of(state),
        "deadline": stamp(state.deadline),
        "server_time": stamp(table.now),
        "last_event": table.last_event,
        "created_at": stamp(table.created_at),
        "ended_at": stamp(table.ended_at),
        "invite": table.invite and table.invite.username,
        "rematch_of": table.rematch_of,
        "rematch": table.rematch,
        "players": [_player(table, seat) for seat in SEATS if state.sides[seat]],
        "result": table.result,
    }


def game(table: Table, account_id: str | None) -> Plain:
    shown = summary(table, account_id)
    for player in shown["players"]:
        side = table.state.side(player["seat"])
        open_fleet = side.fleet if table.state.over or player["seat"] == shown["you"] else ()
        sunk = side.sunk
        player["sunk"] = [ship.plain for ship in sunk]
        player["fleet"] = [ship.plain for ship in open_fleet] or None
        player["waters"] = _waters(
            misses=side.struck & ~side.occupied,
            hits=side.struck & side.occupied,
            sunk=sum(ship.squares for ship in sunk),
            ships=sum(ship.squares for ship in open_fleet),
        )
    return shown


def who(table: Table, seat: Seat) -> Plain:
    person = table.people[seat]
    return {
        "seat": seat,
        "username": person and person.username,
        "kind": person.kind if person else "computer",
        "rating": table.state.side(seat).rating,
    }


def awaits(table: Table, account_id: str | None) -> bool:
    """Whether the viewer has something to do, or never will."""
    state, seat = table.state, table.seat_of(account_id)
    if state.over or seat is None:
        return state.over
    return state.turn == seat or (state.status is Status.PLACING and not state.side(seat).ready)


def _player(table: Table, seat: Seat) -> Plain:
    side = table.state.side(seat)
    return {
        **who(table, seat),
        "ready": side.ready,
        "timeouts": side.timeouts,
        "away_until": stamp(side.away_until),
        "afloat": _afloat(table, side),
        "fleet_commitment": commitment_of(table.state, seat),
    }


def _afloat(table: Table, side: Side) -> int:
    return sum(kind.count for kind in table.state.setup.rules.ships) - len(side.sunk)


@cache
def _options(options: Options) -> Plain:
    return asdict(options)


def _waters(*, misses: Squares, hits: Squares, sunk: Squares, ships: Squares) -> list[str]:
    sea = ["."] * SIZE**2
    for mark, squares in (("S", ships), ("o", misses), ("x", hits), ("#", sunk)):
        for square in each(squares):
            sea[square] = mark
    return ["".join(sea[start : start + SIZE]) for start in range(0, SIZE**2, SIZE)]
