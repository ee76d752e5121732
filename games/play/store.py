"""The one way in which a game changes: a step of the engine's, saved to the row that it was taken from."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import Context, copy_context
from dataclasses import replace
from datetime import datetime, timedelta
from random import SystemRandom
from typing import Any, NamedTuple

from django.db import OperationalError, transaction

from accounts.authentication import TOKEN_WORKS
from core import sql
from core.api.callers import Bearer
from core.drafts import current_draft
from core.jobs import send_after_commit
from core.problems import Problem
from core.wakeups import wake
from games.engine.absence import come_back
from games.engine.events import turn_of
from games.engine.fleets import IllegalFleet, NoDirection
from games.engine.rules import Level
from games.engine.state import Refused, State, Step
from games.engine.storage import dump_setup, dump_state
from games.engine.timers import next_expiry, warning_time
from games.models import Event, Game, Seat
from games.play import cache, jobs, loading, log
from games.play.finish import finish
from games.play.loading import AS_STORED, LoadedGame, lock, no_such_game, read, require_visible
from games.play.reminders import tell_of_turn

# Fleets, salts and the first shot come from the system's secure source: there is no seed to leak.
CHANCE = SystemRandom()
REMIND_COMPUTER_AFTER = timedelta(seconds=2)
LOOK_AT_PAUSED_EVERY = timedelta(days=1)
BLOCKED_FOR = 30

_blocked_until: dict[str, float] = {}

# One statement for any number of games, because every shot runs it. The ids are given apart for the planner.
_SAVE_WHERE = """
    WITH saved AS (
        UPDATE games_game game
        SET state = new.state, status = new.status, last_event = new.last_event,
            due_at = new.due_at, ended_at = new.ended_at, result = new.result
        FROM jsonb_to_recordset(%s::text::jsonb) AS new (
            place int, id text, state jsonb, status text, last_event int, due_at timestamptz,
            ended_at timestamptz, result jsonb, before int, events jsonb,
            version text, people_version text, now timestamptz, token_id text
        )
        WHERE game.id = ANY(string_to_array(%s, ' ')) AND game.id = new.id AND {}
        RETURNING place, game.id, game.xmin, before, events
    ), logged AS (
        INSERT INTO games_event (game_id, number, data)
        SELECT id, before + nth, data
        FROM saved, jsonb_array_elements(events) WITH ORDINALITY AS event (data, nth)
    )
    SELECT place, xmin::text AS version, date_trunc('milliseconds', clock_timestamp()) AS now FROM saved
"""
_SAVE = _SAVE_WHERE.format("true")
# It waits for no lock, and holds only if the step's time is about right: the next deadline runs from that.
_SAVE_IF_UNCHANGED = _SAVE_WHERE.format(f"""
    (SELECT true FROM games_game WHERE id = new.id AND xmin = new.version::xid FOR NO KEY UPDATE SKIP LOCKED)
    AND concat((SELECT xmin FROM accounts_account WHERE id = seat0_id), ' ',
               (SELECT xmin FROM accounts_account WHERE id = seat1_id)) = new.people_version
    AND clock_timestamp() - new.now BETWEEN '0' AND '0.25 s'
    AND {TOKEN_WORKS}
""")

# From a game and the mover's seat, to what the engine says follows.
Move = Callable[[LoadedGame, int], Step]


class Made(NamedTuple):
    """The game afterwards, and the move's own step."""

    game: LoadedGame
    step: Step


class Change(NamedTuple):
    """A step to be saved. With a token's id it needs no lock, and holds only if that token works."""

    before: LoadedGame
    after: LoadedGame
    step: Step
    # The request's, since another thread may announce the change.
    context: Context
    token_id: str | None = None


@contextmanager
def locked(game_id: str) -> Iterator[LoadedGame]:
    """A game that has just waited in vain for a lock hardly waits again, lest it take every thread."""
    try:
        with transaction.atomic():
            if _blocked_until.get(game_id, 0) > time.monotonic():
                sql.run("SET LOCAL lock_timeout = '50ms'")
            game = lock(game_id)
            if game is None:
                raise no_such_game()
            yield game
    except OperationalError as error:
        if sql.is_lock_timeout(error):
            _note_blocked(game_id)
        raise
    _blocked_until.pop(game_id, None)


def _note_blocked(game_id: str) -> None:
    now = time.monotonic()
    for earlier, until in list(_blocked_until.items()):
        if until < now:
            _blocked_until.pop(earlier, None)
    _blocked_until[game_id] = now + BLOCKED_FOR


def change(game_id: str, bearer: Bearer, move: Move) -> Made:
    """Make a player's move, and check their token. `move` may be called more than once, so it stores nothing.

    Most moves need no lock. They are tried on the cached game, and then on the game as just read: one
    statement saves the move if the row is unchanged and the token works. Any other is made under the lock.
    In a draft, that statement is run afterwards, for several games together: see `core.drafts`.
    """
    with suppress(Refused, Problem, IllegalFleet, NoDirection):  # Only the present row can refuse a move.
        if (cached := cache.get(game_id)) and (made := _without_a_lock(cached, bearer, move)):
            return made
    if made := _without_a_lock(require_visible(read(game_id), bearer.unchecked.account_id), bearer, move):
        return made
    account_id = bearer.check().account_id
    with locked(game_id) as game:
        whole, own = _steps(game, account_id, move)
        return Made(apply(game, whole), own)


def _without_a_lock(game: LoadedGame, bearer: Bearer, move: Move) -> Made | None:
    whole, own = _steps(game, bearer.unchecked.account_id, move)
    # An ending and a slow game's turn write to the players' accounts too, which needs a transaction.
    alone = not (whole.state.over or whole.state.slow) and whole != Step(game.state)
    alone &= not loading.stopped_clock  # This way of saving goes by Postgres's own time.
    if not alone:
        cache.drop(game.id)
        return None
    change = Change(game, _after(game, whole), whole, copy_context(), bearer.unchecked.token_id)
    if draft := current_draft():
        draft.commit, draft.write = _save_if_unchanged, change
    elif _save_if_unchanged([change]) != [True]:
        return None
    bearer.accept()
    return Made(change.after, own)


def _save_if_unchanged(changes: Sequence[Change]) -> list[bool]:
    """Says of each whether it was saved. Of two changes to one game, only one is."""
    rows = {row.place: row for row in _save(_SAVE_IF_UNCHANGED, changes)}
    for place, (before, after, step, context, _) in enumerate(changes):
        if row := rows.get(place):
            cache.put(replace(after, version=row.version, now=row.now))
            context.run(_announce, before, after, step)
        else:
            cache.drop(before.id)
    return [place in rows for place in range(len(changes))]


def _steps(game: LoadedGame, account_id: str, move: Move) -> tuple[Step, Step]:
    """All that happens, since any request of a player's ends their being away; and the move alone."""
    seat = require_visible(game, account_id).require_seat(account_id)
    back = come_back(game.state, seat, game.now)
    own = move(game if back.state is game.state else replace(game, state=back.state), seat)
    return Step(own.state, back.events + own.events), own


def apply(game: LoadedGame, step: Step) -> LoadedGame:
    """Save a step of a game that is `locked`."""
    before = game
    if not step.events and step.state == game.state:
        return game
    if step.state.over and not game.state.over:
        game, step = finish(game, step)
    game = _after(game, step)
    _save(_SAVE, [Change(before, game, step, copy_context())])
    _announce(before, game, step)
    return game


def _save(statement: str, changes: Sequence[Change]) -> list[Any]:
    """The one write of every change. Listeners and workers hear of it after the commit."""
    columns = [_columns(place, change) for place, change in enumerate(changes)]
    return sql.run(statement, [sql.as_json(columns), " ".join(change.before.id for change in changes)])


def create(first_steps: Sequence[tuple[LoadedGame, Step]]) -> list[LoadedGame]:
    """Store new games, each as it is after its first step, with one INSERT for each table."""
    games = [_after(game, step) for game, step in first_steps]
    seats = [
        Seat(game_id=game.id, account_id=account_id, created_at=game.created_at)
        for game in games
        for account_id in game.account_ids
    ]
    events = [
        Event(game_id=game.id, number=number, data=event)
        for game, step in first_steps
        for number, event in enumerate(step.events, 1)
    ]
    for rows in ([new_row(game) for game in games], seats, events):
        sql.insert(rows)
    for (before, step), game in zip(first_steps, games, strict=True):
        _announce(before, game, step)
    return games


def new_row(game: LoadedGame) -> Game:
    state, (first, second) = game.state, game.people
    return Game(
        id=game.id,
        ruleset=state.setup.rules.name,
        slow=state.slow,
        status=state.status.value,
        setup=dump_setup(state.setup),
        state=dump_state(state),
        seat0_id=first and first.id,
        seat1_id=second and second.id,
        invite_id=game.invite and game.invite.id,
        **{column: getattr(game, column) for column in AS_STORED},
    )


def _after(game: LoadedGame, step: Step) -> LoadedGame:
    last_event = game.last_event + len(step.events)
    return replace(game, state=step.state, last_event=last_event, due_at=_next_due(game, step.state))


def _columns(place: int, change: Change) -> dict[str, Any]:
    before, game, step, _, token_id = change
    return {
        "place": place,
        "id": game.id,
        "state": dump_state(game.state),
        "status": game.state.status,
        "last_event": game.last_event,
        "due_at": game.due_at,
        "ended_at": game.ended_at,
        "result": game.result,
        "before": before.last_event,
        "events": step.events,
        "version": before.version,
        "people_version": before.people_version,
        "now": before.now,
        "token_id": token_id,
    }


def _announce(before: LoadedGame, game: LoadedGame, step: Step) -> None:
    state = game.state
    if step.events:
        numbered = enumerate(step.events, before.last_event + 1)
        # Filling a seat may change who can see the game, so listeners must then ask again.
        told = [log.game_event(game, *each) for each in numbered] if before.state.full else []
        wake(log.game_topic(game.id), told)
    for seat, person in enumerate(game.people):
        if person and state.awaits(seat) and not before.state.awaits(seat):
            wake(turn_topic(person.id))
    tell_of_turn(before.state, game)
    if state.computer_to_fire and (before.state.pause or turn_of(state) != turn_of(before.state)):
        call_computer(game)


def turn_topic(account_id: str) -> str:
    """Woken when a game comes to need the account."""
    return f"turn:{account_id}"


def call_computer(game: LoadedGame) -> None:
    account_id, quick = game.account_ids[0], game.computer_level in (Level.EASY, Level.NORMAL)
    send_after_commit(jobs.COMPUTER_SHOT, game.id, game.state.next_shot, account_id=account_id, quick=quick)


def due_at(state: State, now: datetime) -> datetime | None:
    """The earliest timer or warning. The computer's turn is due too, in case its task was lost."""
    if state.pause:  # Nothing falls due, but every live game has a time.
        return now + LOOK_AT_PAUSED_EVERY
    warning = warning_time(state)
    moments = [next_expiry(state), now + REMIND_COMPUTER_AFTER if state.computer_to_fire else None]
    return min(filter(None, [*moments, warning if warning and warning > now else None]), default=None)


def _next_due(game: LoadedGame, state: State) -> datetime | None:
    """The stored time stays if it is early but still far off, since the save then touches no index.

    So does a warning that the sweep has yet to reach.
    """
    stored, due, warning = game.due_at, due_at(state, game.now), warning_time(state)
    if warning and warning == stored:
        return stored
    if stored and due and not state.slow and due - (due - game.now) / 2 < stored < due:
        return stored
    return due
