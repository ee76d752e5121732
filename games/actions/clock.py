"""The sweep: carries out what has fallen due. Any number may run at once, however late."""

import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import InterfaceError, OperationalError, connections, transaction
from django.db.models.functions import Now

from games.actions import presence
from games.actions.chance import CHANCE
from games.actions.computer import aim
from games.actions.players import end_games_of
from games.actions.store import apply, call_computer, due_at, locked
from games.engine.expiry import expire
from games.engine.timers import forgive_outage
from games.models import Eviction, Game, Heartbeat
from games.queries.tables import Table, lock

BATCH = 500
CROWD = 100
PUT_OFF = timedelta(seconds=5)

logger = logging.getLogger(__name__)


def sweep() -> None:
    heart, _ = Heartbeat.objects.get_or_create(id=Heartbeat.ID)
    if heart.outage_at and heart.outage_at != heart.forgiven_for:
        _forgive_all(heart.outage_at)
    # A deadline expires only once a web process has been there to take the move.
    lateness = _expire_all(heart.beat_at, heart.outage_at) if heart.beat_at else 0
    for stream_id, game_id in presence.abandoned_streams(BATCH):
        with _kept_apart(game_id):
            presence.close_stream(stream_id, game_id)
    for account_id in Eviction.objects.values_list("account", flat=True):
        with _kept_apart(account_id):
            end_games_of(account_id)
    Heartbeat.objects.update(swept_at=Now(), lateness=lateness)


def _forgive_all(outage_at: datetime) -> None:
    owed = Game.objects.filter(due_at__isnull=False, forgiven_at__lt=outage_at)
    for game_id in owed.values_list("id", flat=True):
        with _kept_apart(game_id), locked(game_id) as table:
            _forgive(table, outage_at)
    Heartbeat.objects.update(forgiven_for=outage_at)


def _forgive(table: Table, outage_at: datetime | None) -> Table:
    if outage_at is None or table.forgiven_at >= outage_at:
        return table
    Game.objects.filter(id=table.id).update(forgiven_at=max(table.now, outage_at))
    return apply(table, forgive_outage(table.state, table.now))


def _expire_all(passed: datetime, outage_at: datetime | None) -> float:
    """Returns the seconds by which the most overdue game was late."""
    games = Game.objects.filter(due_at__lte=passed).order_by("due_at")
    due = list(games.values_list("id", "due_at")[:BATCH])
    if len(due) < CROWD:
        return _expire_each(due, passed, outage_at)
    # Half of each game's time is spent waiting for Postgres, so a second connection shares a crowd.
    with ThreadPoolExecutor(1) as helper:
        theirs = helper.submit(_expire_each, due[1::2], passed, outage_at)
        helper.submit(connections.close_all)
        return max(_expire_each(due[::2], passed, outage_at), theirs.result())


def _expire_each(
    due: list[tuple[str, datetime | None]], passed: datetime, outage_at: datetime | None
) -> float:
    lateness = 0.0
    for game_id, was_due in due:
        with _kept_apart(game_id), transaction.atomic():
            # A locked game is being moved in. If it is still due afterwards, the next sweep has it.
            if table := lock(game_id, skip_locked=True):
                lateness = max(lateness, (table.now - (was_due or passed)).total_seconds())
                _expire(_forgive(table, outage_at), passed)
    return lateness


def _expire(table: Table, passed: datetime) -> None:
    step = expire(table.state, passed, table.now, CHANCE, aim)
    if step.events:
        apply(table, step)
        return
    if table.state.computer_to_fire:
        call_computer(table.state)
    Game.objects.filter(id=table.id).update(due_at=due_at(table.state, table.now))


@contextmanager
def _kept_apart(subject_id: str) -> Iterator[None]:
    """One game that fails is logged and put off, so that it cannot hold up the rest."""
    try:
        yield
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.exception("The sweep failed on %s", subject_id)
        Game.objects.filter(id=subject_id, due_at__lt=Now()).update(due_at=Now() + PUT_OFF)
