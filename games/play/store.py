"""The one way in which a game changes: a step of the engine's, saved to the row that it was taken from."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from random import SystemRandom
from typing import Any

from django.db import OperationalError, transaction

from accounts.authentication import TOKEN_WORKS
from core import sql
from core.wakeups import wake
from games.engine.events import turn_of
from games.engine.rules import Level
from games.engine.state import State, Step
from games.engine.storage import dump_setup, dump_state
from games.engine.timers import next_expiry, warning_time
from games.models import Event, Game, Seat
from games.play import log
from games.play.finish import finish
from games.play.jobs import Job, send_after_commit
from games.play.loading import AS_STORED, LoadedGame, lock, no_such_game
from games.play.reminders import tell_of_turn

# Fleets, salts and the first shot come from the system's secure source: there is no seed to leak.
CHANCE = SystemRandom()
REMIND_COMPUTER_AFTER = timedelta(seconds=2)
BLOCKED_FOR = 30

_blocked_until: dict[str, float] = {}

# One statement, because every shot runs it.
_SAVE_WHERE = """
    WITH saved AS (
        UPDATE games_game
        SET state = %(state)s::text::jsonb, status = %(status)s, last_event = %(last_event)s,
            due_at = %(due_at)s, ended_at = %(ended_at)s, result = %(result)s::text::jsonb
        WHERE {}
        RETURNING id, xmin
    ), logged AS (
        INSERT INTO games_event (game_id, number, data)
        SELECT saved.id, %(before)s + place, data
        FROM saved, jsonb_array_elements(%(events)s::text::jsonb) WITH ORDINALITY AS new (data, place)
    )
    SELECT xmin::text AS version, date_trunc('milliseconds', clock_timestamp()) AS now FROM saved
"""
_SAVE = _SAVE_WHERE.format("id = %(id)s")
# It waits for no lock, and holds only if the step's time is about right: the next deadline runs from that.
_SAVE_IF_UNCHANGED = _SAVE_WHERE.format(f"""
    id = (SELECT id FROM games_game WHERE id = %(id)s AND xmin = %(version)s::text::xid
          FOR NO KEY UPDATE SKIP LOCKED)
    AND concat((SELECT xmin FROM accounts_account WHERE id = seat0_id), ' ',
               (SELECT xmin FROM accounts_account WHERE id = seat1_id)) = %(people_version)s
    AND clock_timestamp() - %(now)s BETWEEN '0' AND '0.25 s'
    AND {TOKEN_WORKS}
""")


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


def apply(game: LoadedGame, step: Step) -> LoadedGame:
    """For a game that is locked. Listeners and workers hear after the commit."""
    before = game
    if not step.events and step.state == game.state:
        return game
    if step.state.over and not game.state.over:
        game, step = finish(game, step)
    game = _after(game, step)
    sql.run(_SAVE, _columns(before, game, step))
    _announce(before, game, step)
    return game


def apply_if_unchanged(before: LoadedGame, step: Step, token_id: str) -> LoadedGame | None:
    """`apply` with no lock and no transaction, if the game is still as it was and the token still works.

    None if that is not so, or if the step is not one to write the game's own rows and no others.
    """
    if step.state.over or step.state.slow or step == Step(before.state):
        return None
    game = _after(before, step)
    guards = {"version": game.version, "people_version": game.people_version, "now": game.now}
    for saved in sql.run(
        _SAVE_IF_UNCHANGED, {**_columns(before, game, step), **guards, "token_id": token_id}
    ):
        _announce(before, game, step)
        return replace(game, version=saved.version, now=saved.now)
    return None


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


def _columns(before: LoadedGame, game: LoadedGame, step: Step) -> dict[str, Any]:
    return {
        "id": game.id,
        "state": sql.as_json(dump_state(game.state)),
        "status": game.state.status.value,
        "last_event": game.last_event,
        "due_at": game.due_at,
        "ended_at": game.ended_at,
        "result": sql.as_json(game.result) if game.result else None,
        "before": before.last_event,
        "events": sql.as_json(step.events),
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
    if state.computer_to_fire and turn_of(state) != turn_of(before.state):
        call_computer(game)


def turn_topic(account_id: str) -> str:
    """Woken when a game comes to need the account."""
    return f"turn:{account_id}"


def call_computer(game: LoadedGame) -> None:
    account_id, quick = game.account_ids[0], game.computer_level in (Level.EASY, Level.NORMAL)
    send_after_commit(Job.COMPUTER_SHOT, game.id, game.state.next_shot, account_id=account_id, quick=quick)


def due_at(state: State, now: datetime) -> datetime | None:
    """The earliest timer or warning. The computer's turn is due too, in case its task was lost."""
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
