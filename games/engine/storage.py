"""Setup and state as plain JSON. Stored games outlive the code: a change here needs an `Upgrade`."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime
from functools import lru_cache
from typing import Literal, NamedTuple

import orjson

from core.board import Board, board_of
from core.compression import compress_to_text, decompress_text
from core.shapes import stamp
from games.engine.events import unstamp
from games.engine.rules import Options, Rules, ShipClass, TimerLengths
from games.engine.ships import SHIPS_KEPT, Direction, Ship
from games.engine.state import JsonObject, Pause, Pauser, Reason, Setup, Side, State, Status


class Upgrade(NamedTuple):
    """Turns each document of one version into the next version's. By default it is left as it is."""

    setup: Callable[[JsonObject], JsonObject] = dict
    state: Callable[[JsonObject], JsonObject] = dict


def _add_plans(state: JsonObject) -> JsonObject:
    return {**state, "sides": [side and {**side, "plan": []} for side in state["sides"]]}


def _add_house_rules(setup: JsonObject) -> JsonObject:
    added = {"board": {"columns": 10, "rows": 10}, "shots": 1, "together": False, "hits_name_ship": False}
    return {**setup, "rules": {**setup["rules"], **added}}


def _add_shots_left(state: JsonObject) -> JsonObject:
    return {**state, "shots_left": int(state["turn"] is not None)}


def _ships_as_text(setup: JsonObject) -> JsonObject:
    ships = " ".join("{name}/{length}/{count}".format_map(ship) for ship in setup["rules"]["ships"])
    return {**setup, "rules": {**setup["rules"], "ships": ships}}


# The first leads from version 1 to 2. Rows are upgraded as they are read, so none may ever be removed.
UPGRADES: tuple[Upgrade, ...] = (
    Upgrade(state=_add_plans),
    Upgrade(_add_house_rules, _add_shots_left),
    Upgrade(_ships_as_text),
)
VERSION = 1 + len(UPGRADES)

# Rules are left out while they have these values.
USUAL_RULES = {"shots": 1, "together": False, "hits_name_ship": False}
# For the state of an ended game, which is compressed, since no query looks into it. Never edit it.
DICTIONARY = (
    b'"fleet":"carrier/A1/down/5 battleship/B2/across/4 cruiser/C3/down/3 submarine/D4/across/3 destroyer/'
    b'{"version":4,"status":"finished","sides":[{"computer":false,"rating":1500,"fleet":"carrier/E5/across/4 '
    b"battleship/F6/down/3 battleship/G7/across/3 submarine/H8/down/2 submarine/I9/across/2 patrol_boat/"
    b'J10/across/1 patrol_boat/A1/across/1","salt":"","struck":"","timeouts":0,"away_since":null,'
    b'"away_until":null,"plan":[]}],"turn":null,"deadline":null,"closes_at":null,"winner":0,"reason":"sunk",'
    b'"shots_left":0}'
)


def dump_setup(setup: Setup) -> JsonObject:
    plain = asdict(setup)
    del plain["stored_in"]
    for name, usual in USUAL_RULES.items():
        if plain["rules"][name] == usual:
            del plain["rules"][name]
    return {"version": VERSION, **_ships_as_text(plain)}


@lru_cache(maxsize=512)
def load_setup(text: str) -> Setup:
    """From JSON text, which most games share with many others."""
    plain = _upgraded(text, "setup")
    rules, timers = plain["rules"], plain["timers"]
    classes = (ship.split("/") for ship in rules["ships"].split())
    ships = [{"name": name, "length": int(length), "count": int(count)} for name, length, count in classes]
    return Setup(
        load_rules({**USUAL_RULES, **rules, "ships": ships}),
        Options.of(plain["options"]),
        timers and TimerLengths(**timers),
        orjson.loads(text)["version"],
    )


def load_rules(plain: JsonObject) -> Rules:
    """From `asdict` of them."""
    ships = tuple(ShipClass(**ship) for ship in plain["ships"])
    return Rules(
        **{**plain, "ships": ships, "board": board_of(plain["board"]["columns"], plain["board"]["rows"])}
    )


def dump_state(state: State) -> JsonObject:
    """`pause` is there only while the game is paused."""
    plain = {
        "version": VERSION,
        "status": state.status,
        "sides": [side and _dump_side(side) for side in state.sides],
        "turn": state.turn,
        "deadline": stamp(state.deadline),
        "closes_at": stamp(state.closes_at),
        "winner": state.winner,
        "reason": state.reason,
        "shots_left": state.shots_left,
        **({"pause": _dump_pause(state.pause)} if state.pause else {}),
    }
    return {"compressed": compress_to_text(plain, DICTIONARY)} if state.over else plain


def load_state(game_id: str, setup: Setup, text: str) -> State:
    plain = _upgraded(text, "state")
    first, second = (side and _load_side(setup.rules.board, side) for side in plain["sides"])
    return State(
        game_id,
        setup,
        Status(plain["status"]),
        (first, second),
        plain["turn"],
        unstamp(plain["deadline"]),
        unstamp(plain["closes_at"]),
        plain["winner"],
        plain["reason"] and Reason(plain["reason"]),
        plain["shots_left"],
        _load_pause(plain["pause"]) if "pause" in plain else None,
    )


def _dump_pause(pause: Pause) -> JsonObject:
    return {
        "notes": pause.notes,
        "since": stamp(pause.since),
        "deadline": stamp(pause.deadline),
        "away_until": [stamp(until) for until in pause.away_until],
    }


def _load_pause(plain: JsonObject) -> Pause:
    return Pause(
        tuple((Pauser(by), note) for by, note in plain["notes"]),
        datetime.fromisoformat(plain["since"]),
        unstamp(plain["deadline"]),
        tuple(map(unstamp, plain["away_until"])),
    )


def _dump_side(side: Side) -> JsonObject:
    return {
        "computer": side.computer,
        "rating": side.rating,
        "fleet": " ".join(f"{ship.notation}/{ship.length}" for ship in side.fleet),
        "salt": side.salt,
        "struck": f"{side.struck:x}",
        "timeouts": side.timeouts,
        "away_since": stamp(side.away_since),
        "away_until": stamp(side.away_until),
        "plan": side.plan,
    }


def _load_side(board: Board, plain: JsonObject) -> Side:
    return Side(
        plain["computer"],
        plain["rating"],
        tuple(_load_ship(board, text) for text in plain["fleet"].split()),
        plain["salt"],
        int(plain["struck"], 16),
        plain["timeouts"],
        unstamp(plain["away_since"]),
        unstamp(plain["away_until"]),
        tuple(plain["plan"]),
    )


@lru_cache(SHIPS_KEPT)
def _load_ship(board: Board, text: str) -> Ship:
    name, start, direction, length = text.split("/")
    return Ship(board, name, int(length), board.square(start), Direction(direction))


def _upgraded(text: str, part: Literal["setup", "state"]) -> JsonObject:
    plain: JsonObject = orjson.loads(text)
    if "compressed" in plain:
        plain = decompress_text(plain["compressed"], DICTIONARY)
    version = plain["version"]
    if not isinstance(version, int) or version < 1:
        raise ValueError(f"There is no version {version!r} of a game's {part}.")
    if version > VERSION:
        raise ValueError(f"This game is stored in version {version}, which needs a newer Sea Battle.")
    for upgrade in UPGRADES[version - 1 :]:
        plain = getattr(upgrade, part)(plain)
    return plain
