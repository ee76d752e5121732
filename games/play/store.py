"""The one way in which a game changes: a step of the engine's, saved under the game's lock."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from random import SystemRandom

import orjson
from django.db import OperationalError, transaction

from core import sql
from core.wakeups import wake
from games.engine.events import turn_of
from games.engine.state import State, Step
from games.engine.storage import dump_state
from games.engine.timers import next_expiry, warning_time
from games.play import log
from games.play.finish import finish
from games.play.jobs import Job, send_after_commit
from games.play.loading import LoadedGame, lock, no_such_game
from games.play.reminders import tell_of_turn

# Fleets, salts and the first shot come from the system's secure source: there is no seed to leak.
CHANCE = SystemRandom()
REMIND_COMPUTER_AFTER = timedelta(seconds=2)
BLOCKED_FOR = 30

_blocked_until: dict[str, float] = {}

# One statement, because every shot runs it.
_SAVE = """
    WITH saved AS (
        UPDATE games_game
        SET state = %(state)s::text::jsonb, status = %(status)s, last_event = %(last_event)s,
            due_at = %(due_at)s, ended_at = %(ended_at)s, result = %(result)s::text::jsonb
        WHERE id = %(id)s
    )
    INSERT INTO games_event (game_id, number, data)
    SELECT %(id)s, %(before)s + place, data
    FROM jsonb_array_elements(%(events)s::text::jsonb) WITH ORDINALITY AS new (data, place)
"""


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
            _blocked_until[game_id] = time.monotonic() + BLOCKED_FOR
        raise
    _blocked_until.pop(game_id, None)


def apply(game: LoadedGame, step: Step) -> LoadedGame:
    """Save the state, its events and the next due time. Listeners and workers hear after the commit."""
    before = game
    if not step.events and step.state == game.state:
        return game
    if step.state.over and not game.state.over:
        game, step = finish(game, step)
    state = step.state
    last_event = game.last_event + len(step.events)
    game = replace(game, state=state, last_event=last_event, due_at=_next_due(game, state))
    sql.run(
        _SAVE,
        {
            "id": game.id,
            "state": orjson.dumps(dump_state(state)).decode(),
            "status": state.status.value,
            "last_event": game.last_event,
            "due_at": game.due_at,
            "ended_at": game.ended_at,
            "result": orjson.dumps(game.result).decode() if game.result else None,
            "before": before.last_event,
            "events": orjson.dumps(step.events).decode(),
        },
    )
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
    return game


def turn_topic(account_id: str) -> str:
    """Woken when a game comes to need the account."""
    return f"turn:{account_id}"


def call_computer(game: LoadedGame) -> None:
    send_after_commit(Job.COMPUTER_SHOT, game.id, game.state.next_shot, account_id=game.account_ids[0])


def due_at(state: State, now: datetime) -> datetime | None:
    """The earliest timer or warning. The computer's turn is due too, in case its task was lost."""
    warning = warning_time(state)
    moments = [next_expiry(state), now + REMIND_COMPUTER_AFTER if state.computer_to_fire else None]
    return min(filter(None, [*moments, warning if warning and warning > now else None]), default=None)


def _next_due(game: LoadedGame, state: State) -> datetime | None:
    """A warning that the sweep has yet to reach stays due."""
    warning = warning_time(state)
    return warning if warning and warning == game.due_at else due_at(state, game.now)
