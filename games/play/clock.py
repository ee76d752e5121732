"""The sweep: carries out what has fallen due. Any number may run at once, and they share the games."""

import logging
import time
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from functools import partial
from random import Random
from typing import Any

from django.db import connections, transaction
from django.db.models import F, QuerySet, Subquery
from django.db.models.functions import Now

from core import sql
from games.engine.expiry import expire
from games.engine.timers import compensate_slow_game, give_back, restart_timers
from games.models import AccountToClose, Game, Heartbeat, Outage, Presence, Stall, WebProcess
from games.play import presence
from games.play.closed_accounts import end_games_of
from games.play.computer import aim
from games.play.loading import LoadedGame, UnreadableGame, lock
from games.play.reminders import warn_after_outage, warn_if_due
from games.play.store import CHANCE, apply, call_computer, due_at

BATCH = 500
CROWD = 100
PUT_OFF = timedelta(seconds=5)
# After a restart there is work for every live game. It is done in slices, so that timers and pairing go on.
SLICE_SECONDS = 0.1
# Monitors take a sweep that has not run for 5 s to have stopped.
AT_LEAST_EVERY = timedelta(seconds=2)

# A game that is locked is being moved in, or another sweep has it.
_TAKE_THE_MOST_OVERDUE = """
    SELECT id, extract(epoch FROM clock_timestamp() - due_at)::float AS lateness FROM games_game
    WHERE due_at <= %s AND compensated_until >= coalesce(%s::timestamptz, '-infinity')
      AND id <> ALL(%s::text[])
    ORDER BY due_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
"""

logger = logging.getLogger(__name__)


def waiting_for_a_sweep() -> Iterator[QuerySet[Any]]:
    beat_at = Subquery(Heartbeat.objects.values("beat_at"))
    yield Game.objects.filter(due_at__lte=beat_at).order_by("due_at")
    yield Stall.objects.filter(until__lte=beat_at)
    yield Heartbeat.objects.filter(outage_at__isnull=False).exclude(compensated_outage_at=F("outage_at"))
    yield Heartbeat.objects.exclude(swept_at__gt=Now() - AT_LEAST_EVERY)
    yield AccountToClose.objects.all()
    yield WebProcess.objects.filter(renewed_at__lt=Now() - presence.LEASE)


def sweep() -> None:
    heart, _ = Heartbeat.objects.get_or_create(id=Heartbeat.ID)
    all_compensated = heart.outage_at in (None, heart.compensated_outage_at) or _compensate_all(
        heart.outage_at
    )
    # Read after the heartbeat, so that every stall up to its beat is here.
    stalled = dict(Stall.objects.order_by("until").values_list("game", "until"))
    lateness = 0.0
    # A deadline expires only once moves have been getting through for as long as it ran.
    if heart.beat_at:
        owed = [game_id for game_id, until in stalled.items() if until <= heart.beat_at][:BATCH]
        for game_id in owed:
            with _isolated(game_id), transaction.atomic():
                _visit(game_id, heart, stalled)
        lateness = _expire_all(heart, stalled, None if all_compensated else heart.outage_at, owed)
    tidy(lateness)


def tidy(lateness: float = 0) -> None:
    """The part of a sweep that no timer has a say in."""
    stop = time.monotonic() + SLICE_SECONDS
    for stream_id, game_id in presence.abandoned_streams(BATCH):
        with _isolated(game_id):
            presence.close_stream(stream_id, game_id)
        if time.monotonic() > stop:
            break
    for account_id in AccountToClose.objects.values_list("account", flat=True):
        with _isolated(account_id):
            end_games_of(account_id)
    Heartbeat.objects.update(swept_at=Now(), lateness=lateness)


def _compensate_all(outage_at: datetime | None) -> bool:
    """False if there is more to do. A game that is passed over here is compensated when it falls due.

    Every slow game is, since there may be very many, and few of them are near their deadlines.
    """
    owed = Game.objects.filter(slow=False, ended_at=None, compensated_until__lt=outage_at).order_by("due_at")
    game_ids = list(owed.values_list("id", flat=True)[:BATCH])
    stop, passed_over = time.monotonic() + SLICE_SECONDS, 0
    for game_id in game_ids:
        if time.monotonic() > stop:
            return False
        passed_over += 1
        with _isolated(game_id), transaction.atomic():
            if game := lock(game_id, skip_locked=True):
                _compensate(game, outage_at)
                passed_over -= 1
    if len(game_ids) == BATCH and passed_over < BATCH:
        return False
    Heartbeat.objects.update(compensated_outage_at=outage_at)
    return True


def compensate_for_outages(game: LoadedGame) -> LoadedGame:
    """For a locked game whose timer is about to be changed, which would hide when its turn began."""
    return _compensate(game, Heartbeat.objects.values_list("outage_at", flat=True).first())


def _compensate(game: LoadedGame, outage_at: datetime | None) -> LoadedGame:
    if outage_at is None or game.compensated_until >= outage_at:
        return game
    Game.objects.filter(id=game.id).update(compensated_until=max(game.now, outage_at))
    if game.state.slow:
        outages = Outage.objects.filter(ended_at__gt=game.compensated_until).order_by("ended_at")
        spans = [(max(each.began_at, game.compensated_until), each.ended_at) for each in outages]
        # The latest has no row if an earlier release noted it.
        step = compensate_slow_game(game.state, spans or [(outage_at, outage_at)], game.now)
        compensated = apply(game, step)
        warn_after_outage(game, compensated)
        return compensated
    return apply(game, restart_timers(game.state, game.now))


def _give_back(game: LoadedGame) -> LoadedGame:
    for stall in Stall.objects.filter(game=game.id).order_by("account_id").select_for_update():
        if (seat := game.seat_of(stall.account_id)) is not None:
            lost = (stall.until - stall.since).total_seconds()
            game = apply(game, give_back(game.state, seat, lost, game.now))
        stall.delete()
    return game


def _expire_all(
    heart: Heartbeat, stalled: Collection[str], compensated_for: datetime | None, visited: list[str]
) -> float:
    """Returns the seconds by which the most overdue game was late. No game is `visited` twice."""

    def expire_some(most: int) -> float:
        lateness = 0.0
        for _ in range(most):
            with ExitStack() as isolation, transaction.atomic():
                if not (due := sql.run(_TAKE_THE_MOST_OVERDUE, [heart.beat_at, compensated_for, visited[:]])):
                    break
                visited.append(due[0].id)
                isolation.enter_context(_isolated(due[0].id))
                lateness = max(lateness, due[0].lateness)
                _visit(due[0].id, heart, stalled)
        return lateness

    due = Game.objects.filter(due_at__lte=heart.beat_at).order_by("due_at")[:CROWD].count()
    if due < CROWD:
        return expire_some(due)
    # Half of each game's time is spent waiting for Postgres, so a second connection shares a crowd.
    with ThreadPoolExecutor(1) as helper:
        theirs = helper.submit(expire_some, BATCH // 2)
        helper.submit(connections.close_all)
        return max(expire_some(BATCH // 2), theirs.result())


def _visit(game_id: str, heart: Heartbeat, stalled: Collection[str]) -> None:
    assert heart.beat_at is not None
    if game := lock(game_id, skip_locked=True):
        game = _compensate(game, heart.outage_at)
        expire_game(_give_back(game) if game_id in stalled else game, heart.beat_at)


def expire_game(game: LoadedGame, passed: datetime, rng: Random = CHANCE) -> None:
    """For a locked game that is due."""
    step = expire(game.state, passed, game.now, rng, partial(aim, rng=rng))
    if step.events:
        apply(game, step)
        return
    if game.state.computer_to_fire:
        call_computer(game)
    warn_if_due(game, passed)
    since = game.now if game.state.computer_to_fire else passed
    Game.objects.filter(id=game.id).update(due_at=due_at(game.state, since))


@contextmanager
def _isolated(subject_id: str) -> Iterator[None]:
    """One game that fails is logged and put off, so that it cannot hold up the rest."""
    try:
        yield
    except Exception as error:
        if sql.is_database_failure(error):
            raise
        logger.exception("The sweep failed on %s", subject_id)
        if isinstance(error, UnreadableGame):
            # Nothing can be done with these, and they would be tried again in every sweep.
            Presence.objects.filter(game=subject_id).delete()
            Stall.objects.filter(game=subject_id).delete()
        overdue = Game.objects.filter(id=subject_id, due_at__lt=Now())
        with transaction.atomic():
            if overdue.select_for_update(no_key=True, skip_locked=True).exists():
                overdue.update(due_at=Now() + PUT_OFF)
