"""Rebuild an ended game's state from its log alone, without the engine's moves."""

from dataclasses import replace

from games.engine.ships import Direction, Ship
from games.engine.state import Reason, Side, State, Status
from tests.support.board import BOARD, parse_square


def replay(game_id, setup, events):
    state = State(game_id, setup)
    for event in events:
        match event:
            case {"type": "player_joined", "player": {"seat": seat, "rating": rating}}:
                computer = seat == 1 and setup.options.computer is not None
                state = state.seating(seat, Side(computer=computer, rating=rating))
            case {"type": "timed_out", "seat": seat, "timeouts": timeouts}:
                state = state.changing(seat, timeouts=timeouts)
            case {"type": "shot_fired", "shot": {"seat": seat, "square": square, "automatic": automatic}}:
                state = state.changing(
                    1 - seat, struck=state.side(1 - seat).struck | 1 << parse_square(square)
                )
                if not automatic:
                    state = state.changing(seat, timeouts=0)
            case {"type": "game_ended", "status": status, "result": result, "fleets": fleets, "salts": salts}:
                for seat, fleet in enumerate(fleets):
                    if fleet:
                        state = state.changing(seat, fleet=tuple(map(ship_from, fleet)), salt=salts[seat])
                return replace(
                    state, status=Status(status), winner=result["winner"], reason=Reason(result["reason"])
                )
    raise AssertionError("the log has no game_ended")


def ship_from(plain):
    return Ship(
        BOARD, plain["name"], plain["length"], parse_square(plain["start"]), Direction(plain["direction"])
    )
