"""A game's row, read with the names of its people and the database's time."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Any, NamedTuple, NotRequired

import orjson

from accounts.privacy import Viewer
from core import redis_client, sql
from core.problems import Problem
from core.shapes import open_enum
from games.engine.endings import ended
from games.engine.events import Outcome
from games.engine.rules import Level
from games.engine.state import COMPUTER_SEAT, SEATS, Reason, Seat, State
from games.engine.storage import load_setup, load_state
from games.models import Visibility
from games.ratings.actions import SeatRatingChange

# The columns that a `LoadedGame` has just as they are.
AS_STORED = ["origin", "ranked", "visibility", "rematch_of_id", "rematch_id", "last_event"]
AS_STORED += ["tournament_id", "decline_reason", "created_at", "ended_at", "due_at", "compensated_until"]

# Written by hand because every move runs it. The time is taken outside the subquery: after any lock.
_READ = f"""
    SELECT game.id, game.setup::text, game.state::text, game.result::text,
           game.seat0_id, first.username AS seat0_name, first.kind AS seat0_kind,
           game.seat1_id, second.username AS seat1_name, second.kind AS seat1_kind,
           second.house AS seat1_house,
           first.managed_by_id AS seat0_club, first.display_name AS seat0_shown,
           second.managed_by_id AS seat1_club, second.display_name AS seat1_shown,
           invited.managed_by_id AS invite_club, invited.display_name AS invite_shown,
           game.invite_id, invited.username AS invite_name, invited.kind AS invite_kind,
           {", ".join(f"game.{column}" for column in AS_STORED)},
           game.xmin::text AS version, concat(first.xmin, ' ', second.xmin) AS people_version,
           date_trunc('milliseconds', clock_timestamp()) AS now
    FROM (
        SELECT id, setup, state, result, seat0_id, seat1_id, invite_id, {", ".join(AS_STORED)}, xmin
        FROM games_game WHERE {{}}
    ) game
    LEFT JOIN accounts_account first ON first.id = game.seat0_id
    LEFT JOIN accounts_account second ON second.id = game.seat1_id
    LEFT JOIN accounts_account invited ON invited.id = game.invite_id
"""
_ONE = _READ.format("id = %s")
_MANY = _READ.format("id = ANY(%s)")
_LOCKED = _READ.format("id = %s FOR NO KEY UPDATE")
_MANY_LOCKED = _READ.format("id = ANY(%s) ORDER BY created_at, id FOR NO KEY UPDATE")
_LOCKED_IF_FREE = _READ.format("id = %s FOR NO KEY UPDATE SKIP LOCKED")

# In Redis, the live games that could not be read, for the admin's front page.
UNREADABLE_KEY = "unreadable_games"
UNREADABLE_SECONDS = 24 * 3600

# Set only by the sandbox, where each game's clock stands still. From a game's id and start, to its time.
stopped_clock: Callable[[str, datetime], datetime] | None = None

logger = logging.getLogger(__name__)


class UnreadableGame(Problem):
    """To a caller it is gone, as it is from every list. Only a public one is admitted to exist."""

    def __init__(self, visibility: str) -> None:
        damaged = "This game is damaged, and cannot be played or shown. Staff can abort it."
        super().__init__("not_found", damaged if visibility == Visibility.PUBLIC else no_such_game().detail)


class Result(Outcome):
    rated: bool
    unrated_because: Annotated[
        str | None, open_enum(["casual", "computer", "pair_limit", "aborted", "annulled", "no_play"])
    ]
    rating_changes: list[SeatRatingChange]
    nobody_moved: NotRequired[
        Annotated[
            bool, "True if the clock ended it before either moved. It is then in nobody's wins or losses."
        ]
    ]
    corrected_from: NotRequired[
        Annotated[Outcome, "How it ended at the time, if staff have corrected it since."]
    ]


class Person(NamedTuple):
    id: str
    username: str | None
    kind: str
    # A house bot's level. It always has the computer's seat.
    house: str | None = None
    managed_by_id: str | None = None
    display_name: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class LoadedGame:
    """A game with all its secrets, as it stood at `now`. `games.play.presenters` says who sees what."""

    state: State
    result: Result | None = None
    people: tuple[Person | None, Person | None] = (None, None)
    invite: Person | None = None
    origin: str
    ranked: bool
    visibility: str
    rematch_of_id: str | None = None
    rematch_id: str | None = None
    tournament_id: str | None = None
    decline_reason: str | None = None
    last_event: int = 0
    created_at: datetime
    ended_at: datetime | None = None
    due_at: datetime | None = None
    compensated_until: datetime
    now: datetime
    # Of its row, and of its players' rows, when they were read. Postgres changes them with every write.
    version: str = ""
    people_version: str = ""

    @property
    def id(self) -> str:
        return self.state.game_id

    @property
    def account_ids(self) -> list[str]:
        """Everyone whom the game concerns: its players, and whoever is invited."""
        return list(dict.fromkeys(person.id for person in (*self.people, self.invite) if person))

    @property
    def computer_level(self) -> Level | None:
        """Of the computer, or of the house bot that it plays for."""
        house = (person := self.people[COMPUTER_SEAT]) and person.house
        return Level(house) if house else self.state.setup.options.computer

    def seat_of(self, account_id: str | None) -> Seat | None:
        for seat in SEATS:
            if (person := self.people[seat]) and person.id == account_id:
                return seat
        return None

    def viewer(self, account_id: str | None) -> Viewer:
        """It costs a managed player no query."""
        seat = self.seat_of(account_id)
        own = None if seat is None else self.people[seat]
        return Viewer(account_id, managed_by_id=own.managed_by_id if own else None)

    def visible_to(self, account_id: str | None) -> bool:
        """A private table's id is its invitation, until it fills or if it names nobody else.

        The id of a private tournament's game is known only to those who have the tournament's. A managed
        member's game is seen by their club, and by nobody else.
        """
        if account_id in self.account_ids:
            return True
        if managed := [person for person in (*self.people, self.invite) if person and person.managed_by_id]:
            return all(map(Viewer(account_id).sees, managed))
        if self.visibility == Visibility.PUBLIC or self.tournament_id:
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
    return _load_many(_MANY, game_ids)


def lock_many(game_ids: Sequence[str]) -> list[LoadedGame]:
    """As `read_many`, with `lock`'s lock on each."""
    games = _load_many(_MANY_LOCKED, game_ids)
    # Each row's time was read as soon as it was locked, which may be long before the last.
    now = max((game.now for game in games), default=None)
    return games if stopped_clock or not now else [replace(game, now=now) for game in games]


def _load_many(statement: str, game_ids: Sequence[str]) -> list[LoadedGame]:
    found = {}
    for row in sql.run(statement, [list(game_ids)]):
        with suppress(UnreadableGame):
            found[row.id] = _loaded(row)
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


def _loaded(row: Any) -> LoadedGame:
    try:
        state = load_state(row.id, load_setup(row.setup), row.state)
    except Exception as error:
        logger.exception("The stored state of game %s cannot be read", row.id)
        if row.ended_at is None:
            noting = redis_client.client().pipeline()
            noting.sadd(UNREADABLE_KEY, row.id)
            noting.expire(UNREADABLE_KEY, UNREADABLE_SECONDS)
            redis_client.attempt(noting.execute)
        raise UnreadableGame(row.visibility) from error
    if row.result and not state.over:  # Staff aborted it while it could not be read.
        state = ended(state, None, Reason.STAFF)
    return LoadedGame(
        state=state,
        result=row.result and orjson.loads(row.result),
        people=(
            row.seat0_id
            and Person(row.seat0_id, row.seat0_name, row.seat0_kind, None, row.seat0_club, row.seat0_shown),
            row.seat1_id
            and Person(
                row.seat1_id, row.seat1_name, row.seat1_kind, row.seat1_house, row.seat1_club, row.seat1_shown
            ),
        ),
        invite=row.invite_id
        and Person(row.invite_id, row.invite_name, row.invite_kind, None, row.invite_club, row.invite_shown),
        **{column: getattr(row, column) for column in AS_STORED},
        now=stopped_clock(row.id, row.created_at) if stopped_clock else row.now,
        version=row.version,
        people_version=row.people_version,
    )
