"""What a viewer sees of a game. It is built here alone, by listing what is shown."""

from typing import Annotated, NotRequired, TypedDict, cast

from accounts.models import Kind
from accounts.privacy import Named, Viewer
from core.board import Board, Squares, each
from core.shapes import Timestamp, closed_enum, open_enum, stamp
from games.engine.events import (
    Deadline,
    PauseJson,
    SeatNumber,
    Sitter,
    Turn,
    commitment_of,
    pause_of,
    turn_of,
)
from games.engine.rules import Options, Pace, RulesetName
from games.engine.ships import ShipJson
from games.engine.state import SEATS, Seat, Status
from games.models import Visibility
from games.play.loading import LoadedGame, Result
from games.play.rulesets import RulesJson, present_rules


class Participant(Sitter, Named):
    username: Annotated[str | None, "Null for guests, computers, deleted accounts and those hidden from you."]
    kind: Annotated[str, open_enum([*Kind.values, "computer"])]
    house: Annotated[bool, "Whether it is one of the service's own bots."]


class _Player(Participant):
    ready: bool
    timeouts: Annotated[int, "Time-outs in a row. The second forfeits."]
    away_until: Annotated[Timestamp | None, "When they forfeit, unless they come back."]
    afloat: Annotated[int, "Ships not yet sunk."]
    fleet_commitment: Annotated[str | None, "SHA-256 of the fleet, from ready on."]


class PlayerSummary(_Player):
    sunk: NotRequired[Annotated[list[ShipJson], "Only in the list of `my_turn`, as in the game itself."]]
    fleet: NotRequired[Annotated[list[ShipJson] | None, "The same."]]
    waters: NotRequired[Annotated[list[str], "The same."]]


class Player(_Player):
    sunk: Annotated[list[ShipJson], "This player's ships that have sunk."]
    fleet: Annotated[list[ShipJson] | None, "Shown to its owner alone until the game ends."]
    waters: Annotated[
        list[str], "Their own sea, row by row: `.` nothing known, `o` miss, `x` hit, `#` sunk, `S` ship."
    ]


class _Game(TypedDict):
    id: str
    status: Status
    ruleset: RulesetName
    rules: RulesJson
    ranked: bool
    visibility: Annotated[str, closed_enum(Visibility.values)]
    options: Options
    pace: Annotated[Pace, "`slow` with the timer `daily` or `three_days`."]
    you: Annotated[SeatNumber | None, "Your seat. Null for a spectator."]
    turn: Annotated[Turn | None, "Null unless firing."]
    plan: Annotated[list[str] | None, "What is left of your plan. Null unless you play in a slow game."]
    deadline: Deadline
    paused: Annotated[bool, "While it is true, no timer runs, and moves are refused."]
    pause: Annotated[PauseJson | None, "Who paused it, and why."]
    server_time: Annotated[Timestamp, "Count down from this, not from your own clock."]
    last_event: Annotated[int, "The last event that this reply reflects."]
    created_at: Timestamp
    ended_at: Timestamp | None
    invite: Annotated[str | None, "The username of the account that was challenged."]
    invite_name: NotRequired[Annotated[str, "Its `name`, if it is a managed member of a club of yours."]]
    decline_reason: Annotated[str | None, "Why it declined, if it said. Shown to the two accounts alone."]
    rematch_of: str | None
    rematch: Annotated[str | None, "The id of the latest rematch to be offered."]
    tournament: Annotated[str | None, "The id of the tournament that it is a game of."]


class GameSummary(_Game):
    players: Annotated[list[PlayerSummary], "By seat. While waiting there is one, in either seat."]
    result: Result | None


class GameJson(_Game):
    players: Annotated[list[Player], "By seat. While waiting there is one, in either seat."]
    result: Result | None


def game_summary(game: LoadedGame, viewer: Viewer) -> GameSummary:
    seats = [seat for seat in SEATS if game.state.sides[seat]]
    players = [cast(PlayerSummary, _player_summary(game, seat, viewer)) for seat in seats]
    return {**_game(game, viewer), "players": players, "result": game.result}


def game_detail(game: LoadedGame, account_id: str | None) -> GameJson:
    viewer = game.viewer(account_id)
    players = [_player(game, seat, viewer) for seat in SEATS if game.state.sides[seat]]
    return {**_game(game, viewer), "players": players, "result": game.result}


def participant(game: LoadedGame, seat: Seat, viewer: Viewer) -> Participant:
    person = game.people[seat]
    return {
        "seat": seat,
        "username": viewer.username(person),
        **viewer.name(person),
        "kind": person.kind if person else "computer",
        "house": bool(person and person.house),
        "rating": game.state.side(seat).rating,
    }


def needs_viewer(game: LoadedGame, account_id: str | None) -> bool:
    """Whether the viewer has something to do, or never will."""
    state, seat = game.state, game.seat_of(account_id)
    if state.over or seat is None:
        return state.over
    return state.awaits(seat)


def _game(game: LoadedGame, viewer: Viewer) -> _Game:
    account_id = viewer.account_id
    state, you = game.state, game.seat_of(account_id)
    planned = state.side(you).plan if state.slow and you is not None else None
    shown: _Game = {
        "id": game.id,
        "status": state.status,
        "ruleset": state.setup.rules.name,
        "rules": present_rules(state.setup.rules),
        "ranked": game.ranked,
        "visibility": game.visibility,
        "options": state.setup.options,
        "pace": Pace.SLOW if state.slow else Pace.LIVE,
        "you": you,
        "turn": turn_of(state),
        "plan": None if planned is None else [state.board.names[square] for square in planned],
        "deadline": stamp(state.deadline),
        "paused": state.pause is not None,
        "pause": pause_of(state.pause) if state.pause else None,
        "server_time": stamp(game.now),
        "last_event": game.last_event,
        "created_at": stamp(game.created_at),
        "ended_at": stamp(game.ended_at),
        "invite": viewer.username(game.invite),
        "decline_reason": game.decline_reason
        if game.decline_reason and account_id in game.account_ids
        else None,
        "rematch_of": game.rematch_of_id,
        "rematch": game.rematch_id,
        "tournament": game.tournament_id,
    }
    if named := viewer.name(game.invite):
        shown["invite_name"] = named["name"]
    return shown


def _player_summary(game: LoadedGame, seat: Seat, viewer: Viewer) -> _Player:
    side = game.state.side(seat)
    return {
        **participant(game, seat, viewer),
        "ready": side.ready,
        "timeouts": side.timeouts,
        "away_until": stamp(side.away_until),
        "afloat": sum(kind.count for kind in game.state.setup.rules.ships) - len(side.sunk),
        "fleet_commitment": commitment_of(game.state, seat),
    }


def _player(game: LoadedGame, seat: Seat, viewer: Viewer) -> Player:
    side, viewers_seat = game.state.side(seat), game.seat_of(viewer.account_id)
    open_fleet, sunk = side.fleet if game.state.over or seat == viewers_seat else (), side.sunk
    return {
        **_player_summary(game, seat, viewer),
        "sunk": [ship.plain for ship in sunk],
        "fleet": [ship.plain for ship in open_fleet] or None,
        "waters": _waters(
            game.state.board,
            misses=side.struck & ~side.occupied,
            hits=side.struck & side.occupied,
            sunk=sum(ship.squares for ship in sunk),
            ships=sum(ship.squares for ship in open_fleet),
        ),
    }


def _waters(board: Board, *, misses: Squares, hits: Squares, sunk: Squares, ships: Squares) -> list[str]:
    sea = ["."] * board.area
    for mark, squares in (("S", ships), ("o", misses), ("x", hits), ("#", sunk)):
        for square in each(squares):
            sea[square] = mark
    return ["".join(sea[start : start + board.columns]) for start in range(0, board.area, board.columns)]
