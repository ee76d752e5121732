"""Games that were played on a service, read from their records."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from seabattle_client._addresses import split_game_url
from seabattle_client._client import Client
from seabattle_client._offline.fleets import Fleet, read_fleet
from seabattle_client._offline.house_rules import rules_of
from seabattle_client._printable import printable
from seabattle_client._rulesets import CUSTOM, RULE_FIELDS, Ruleset
from seabattle_client._session import token_path

_ID = re.compile(r"[A-Za-z0-9]{12}")


class Side(NamedTuple):
    """`shots` are those that this player fired: each a square, and whether the timer chose it."""

    username: str | None
    fleet: Fleet | None
    shots: list[tuple[str, bool]]


class RealGame(NamedTuple):
    id: str
    rules: Ruleset
    sides: dict[int, Side]
    you: int | None
    winner: int | None
    reason: str


def is_record(value: Any) -> bool:
    return isinstance(value, dict) and "game" in value and "events" in value


def read_record(record: Any) -> RealGame:
    try:
        game, result = record["game"], record["game"]["result"]
        own = {name: game["rules"][name] for name in RULE_FIELDS} if game["ruleset"] == CUSTOM else None
        rules = rules_of(game["ruleset"], own)
        fired = [event["shot"] for event in record["events"] if event["type"] == "shot_fired"]
        sides = {
            player["seat"]: Side(
                player["username"] and str(player["username"]),
                read_fleet(player["fleet"], rules) if player["fleet"] else None,
                [
                    (str(shot["square"]), shot["automatic"])
                    for shot in fired
                    if shot["seat"] == player["seat"]
                ],
            )
            for player in game["players"]
        }
        if not sides.keys() <= {0, 1} or not {game["you"], result["winner"]} <= {None, *sides}:
            raise ValueError("this record is damaged: its seats are not 0 and 1.")
        return RealGame(str(game["id"]), rules, sides, game["you"], result["winner"], str(result["reason"]))
    except (KeyError, TypeError, AttributeError):
        raise ValueError(
            "this is not a whole record. `seabattle-verify` says what is wrong with it."
        ) from None


def is_on_a_service(typed: str) -> bool:
    """Whether it is a game's link or id. A file of that name comes first."""
    return bool(split_game_url(typed) or (_ID.fullmatch(typed.strip()) and not Path(typed).exists()))


def fetch(typed: str, url: str, user: str | None) -> RealGame:
    """A private game needs the token that `run` keeps for that user on that server."""
    server, game_id = split_game_url(typed) or (url, typed)
    with Client(server, token_file=token_path(server, user) if user else None, retry_for=0) as client:
        return read_record(client.record(game_id))


def own_seats(games: Sequence[RealGame], user: str | None) -> list[int | None]:
    """In each, the seat of the user, or else of whoever fetched it, or of the one player in all of them."""
    seats = [
        {side.username.lower(): seat for seat, side in game.sides.items() if side.username} for game in games
    ]
    if user:
        if not any(user.lower() in each for each in seats):
            raise ValueError(f"{user} did not play in {'that game' if len(games) == 1 else 'those games'}.")
        return [each.get(user.lower()) for each in seats]
    in_all = set.intersection(*map(set, seats)) if len(games) > 1 else set()
    return [
        each[min(in_all)] if game.you is None and len(in_all) == 1 else game.you
        for game, each in zip(games, seats, strict=True)
    ]


def fleets_to_sink(games: Sequence[RealGame], rules: Ruleset, user: str | None) -> list[Fleet]:
    """The opponents'. Where it cannot be told whose game it was, the winner's."""
    fleets, owners = [], set()
    for game, own in zip(games, own_seats(games, user), strict=True):
        seat = 1 - own if own is not None else None if user else game.winner
        if game.rules == rules and seat in game.sides and (fleet := game.sides[seat].fleet):
            fleets.append(fleet)
            owners.add("the winners" if own is None else f"the opponents of {name_of(game, own)}")
    if not fleets:
        others = sorted({game.rules.name for game in games if game.rules != rules})
        why = f"were played by other rules ({', '.join(others)})" if others else "have no opponent's fleet"
        raise ValueError(f"Those games {why}.")
    note = f"{len(fleets)} {rules.name} fleet{'s' * (len(fleets) > 1)} of {' and '.join(sorted(owners))}."
    if left_out := len(games) - len(fleets):
        note += f" Left out, for other rules or no such fleet: {left_out}."
    print(printable(note), file=sys.stderr)
    return fleets


def name_of(game: RealGame, seat: int) -> str:
    return game.sides[seat].username or f"seat {seat}"
