"""What a viewer sees of a game. It is built here alone, by listing what is shown."""

from dataclasses import asdict
from functools import cache

from games.engine.events import commitment_of, stamp, turn_of
from games.engine.rules import Options
from games.engine.squares import SIZE, Squares, each
from games.engine.state import SEATS, JsonObject, Seat, Side, Status
from games.play.loading import LoadedGame


def game_summary(game: LoadedGame, account_id: str | None) -> JsonObject:
    state = game.state
    return {
        "id": game.id,
        "status": state.status,
        "ruleset": state.setup.rules.name,
        "ranked": game.ranked,
        "visibility": game.visibility,
        "options": _options(state.setup.options),
        "you": game.seat_of(account_id),
        "turn": turn_of(state),
        "deadline": stamp(state.deadline),
        "server_time": stamp(game.now),
        "last_event": game.last_event,
        "created_at": stamp(game.created_at),
        "ended_at": stamp(game.ended_at),
        "invite": game.invite and game.invite.username,
        "rematch_of": game.rematch_of,
        "rematch": game.rematch,
        "players": [_player(game, seat) for seat in SEATS if state.sides[seat]],
        "result": game.result,
    }


def game_detail(game: LoadedGame, account_id: str | None) -> JsonObject:
    shown = game_summary(game, account_id)
    for player in shown["players"]:
        side = game.state.side(player["seat"])
        open_fleet = side.fleet if game.state.over or player["seat"] == shown["you"] else ()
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


def who(game: LoadedGame, seat: Seat) -> JsonObject:
    person = game.people[seat]
    return {
        "seat": seat,
        "username": person and person.username,
        "kind": person.kind if person else "computer",
        "rating": game.state.side(seat).rating,
    }


def awaits(game: LoadedGame, account_id: str | None) -> bool:
    """Whether the viewer has something to do, or never will."""
    state, seat = game.state, game.seat_of(account_id)
    if state.over or seat is None:
        return state.over
    return state.turn == seat or (state.status is Status.PLACING and not state.side(seat).ready)


def _player(game: LoadedGame, seat: Seat) -> JsonObject:
    side = game.state.side(seat)
    return {
        **who(game, seat),
        "ready": side.ready,
        "timeouts": side.timeouts,
        "away_until": stamp(side.away_until),
        "afloat": _afloat(game, side),
        "fleet_commitment": commitment_of(game.state, seat),
    }


def _afloat(game: LoadedGame, side: Side) -> int:
    return sum(kind.count for kind in game.state.setup.rules.ships) - len(side.sunk)


@cache
def _options(options: Options) -> JsonObject:
    return asdict(options)


def _waters(*, misses: Squares, hits: Squares, sunk: Squares, ships: Squares) -> list[str]:
    sea = ["."] * SIZE**2
    for mark, squares in (("S", ships), ("o", misses), ("x", hits), ("#", sunk)):
        for square in each(squares):
            sea[square] = mark
    return ["".join(sea[start : start + SIZE]) for start in range(0, SIZE**2, SIZE)]
