"""One record, checked from its first event to its last."""

from collections.abc import Iterable
from typing import Any

from seabattle_client._verify.ending import check_ending
from seabattle_client._verify.fleets import check_legal, read_ships
from seabattle_client._verify.nodes import Node, Unreadable, quoted, require
from seabattle_client._verify.replay import Replay
from seabattle_client._verify.rules import Rules, read_rules
from seabattle_client._verify.sides import Side
from seabattle_client._verify.summary import check_summary
from seabattle_client.errors import BadRecord

FORMAT = 1


def verify_record(record: Any, *, commitments: Iterable[str] = ()) -> None:
    """Raise `BadRecord` at the first thing wrong. `commitments` are any that you kept from the game."""
    _require_record(record)
    root = Node(record)
    rules, events = read_rules(root), list(root["events"])
    require(events and events[-1]["type"].text() == "game_ended", "the events do not end with game_ended")
    last = events[-1]
    replay = Replay(root["game"], rules, _sides(last, rules))
    for number, event in enumerate(events, 1):
        found = event["id"].number()
        try:
            if event is last:
                require(found == number, _gap(number, found))
                check_ending(event, replay)
            else:
                require(event["type"].text() != "game_ended", "the game ends, and then goes on")
                # A missing shot says more than the gap that it leaves in the events' numbers.
                replay.take(event)
                require(found == number, _gap(number, found))
        except BadRecord as fault:
            raise BadRecord(f"event {found}: {fault}") from None
    check_summary(last, replay)
    for kept in [commitments] if isinstance(commitments, str) else commitments:
        known = [side.commitment for side in replay.sides]
        require(kept.strip().lower() in known, f"neither fleet has the commitment that you kept, {kept}")


def _gap(expected: int, found: int) -> str:
    return f"event {expected} is missing before it" if found > expected else f"it should be number {expected}"


def _require_record(record: Any) -> None:
    names = record.keys() if isinstance(record, dict) else set()
    if {"code", "detail"} <= names:
        raise Unreadable(f"this is an error from the server, not a record: {record['detail']}")
    if {"id", "players"} <= names:
        raise Unreadable("this is a game, not its record. Add /record to the address that it came from")
    if "format" not in names:
        raise Unreadable("this is not a record, which is an object with format, game, rules and events")
    if record["format"] != FORMAT:
        raise Unreadable(f"its format is {quoted(record['format'])}, and this verifier knows only {FORMAT}")


def _sides(last: Node, rules: Rules) -> list[Side]:
    sides = []
    for seat, (fleet, salt) in enumerate(zip(last["fleets"].by_seat(), last["salts"].by_seat(), strict=True)):
        ships = [] if fleet.null else read_ships(fleet, rules)
        if not fleet.null:
            check_legal(ships, seat, rules)
        sides.append(Side(ships, None if salt.null else salt.text()))
    return sides
