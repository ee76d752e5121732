"""A game's row, read with the names of its people and the database's time."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from core import sql
from core.problems import Problem
from games.engine.state import SEATS, Seat, State
from games.engine.storage import load_setup, load_state
from games.models import Visibility

# Written by hand because every move runs it. The time is taken outside the subquery: after any lock.
_READ = """
    SELECT game.id, game.setup::text, game.state::text, game.result::text,
           first.id, first.username, first.kind,
           second.id, second.username, second.kind,
           invited.id, invited.username, invited.kind,
           game.ranked, game.visibility, game.rematch_of_id, game.rematch_id, game.last_event,
           game.created_at, game.ended_at, game.forgiven_at, date_trunc('milliseconds', clock_timestamp())
    FROM (SELECT * FROM games_game WHERE {}) game
    LEFT JOIN accounts_account first ON first.id = game.seat0_id
    LEFT JOIN accounts_account second ON second.id = game.seat1_id
    LEFT JOIN accounts_account invited ON invited.id = game.invite_id
"""
_ONE = _READ.format("id = %s")
_MANY = _READ.format("id = ANY(%s)")
_LOCKED = _READ.format("id = %s FOR NO KEY UPDATE")
_LOCKED_IF_FREE = _READ.format("id = %s FOR NO KEY UPDATE SKIP LOCKED")


logger = logging.getLogger(__name__)


class UnreadableGame(Exception):
    pass


class Person(NamedTuple):
    id: str
    username: str | None
    kind: str


@dataclass(frozen=True, slots=True)
class LoadedGame:
    """A game with all its secrets, as it stood at `now`. `games.play.presenters` says who sees what."""

    state: State
    result: dict[str, Any] | None
    people: tuple[Person | None, Person | None]
    invite: Person | None
    ranked: bool
    visibility: str
    rematch_of: str | None
    rematch: str | None
    last_event: int
    created_at: datetime
    ended_at: datetime | None
    forgiven_at: datetime
    now: datetime

    @property
    def id(self) -> str:
        return self.state.game_id

    @property
    def account_ids(self) -> list[str]:
        """Everyone whom the game concerns: its players, and whoever is invited."""
        return list(dict.fromkeys(person.id for person in (*self.people, self.invite) if person))

    def seat_of(self, account_id: str | None) -> Seat | None:
        for seat in SEATS:
            if (person := self.people[seat]) and person.id == account_id:
                return seat
        return None

    def visible_to(self, account_id: str | None) -> bool:
        """A private table's id is its invitation, until it fills or if it names nobody else."""
        if self.visibility == Visibility.PUBLIC or account_id in self.account_ids:
            return True
        return self.invite is None and not self.state.full

    def require_seat(self, account_id: str) -> Seat:
        seat = self.seat_of(account_id)
        if seat is None:
            raise Problem("not_a_player")
        return seat


def read(game_id: str) -> LoadedGame | None:
    return next(iter(_load(_ONE, game_id)), None)


def read_many(game_ids: Sequence[str]) -> list[LoadedGame]:
    """In that order. A game that cannot be read is logged and left out, so that it costs no other."""
    found = {}
    for row in sql.run(_MANY, [list(game_ids)]):
        try:
            found[row[0]] = _loaded(row)
        except UnreadableGame:
            logger.exception("A game was left out of a list")
    return [found[game_id] for game_id in game_ids if game_id in found]


def lock(game_id: str, *, skip_locked: bool = False) -> LoadedGame | None:
    """Lock until the transaction ends. Lock games before accounts, and older games before newer."""
    return next(iter(_load(_LOCKED_IF_FREE if skip_locked else _LOCKED, game_id)), None)


def require_visible(game: LoadedGame | None, account_id: str | None) -> LoadedGame:
    if game is None or not game.visible_to(account_id):
        raise no_such_game()
    return game


def no_such_game() -> Problem:
    """One reply for a missing game and for a private one, so that neither can be told from the other."""
    return Problem("not_found", "There is no game with that id that you can see.")


def _load(statement: str, argument: Any) -> list[LoadedGame]:
    return [_loaded(row) for row in sql.run(statement, [argument])]


def _loaded(row: Sequence[Any]) -> LoadedGame:
    game_id, setup, state, result = row[:4]
    first, second, invited = (row[at] and Person(*row[at : at + 3]) for at in (4, 7, 10))
    try:
        loaded = load_state(game_id, load_setup(setup), state)
    except Exception as error:
        raise UnreadableGame(f"The stored state of game {game_id} cannot be read.") from error
    return LoadedGame(
        loaded,
        result and orjson.loads(result),
        (first, second),
        invited,
        *row[13:],
    )
