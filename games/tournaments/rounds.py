"""The pass that takes every tournament forward. Any number may run at once, and one may stop anywhere.

Each step is a transaction of its own that works from what is stored, so the next pass goes on from there.
"""

import logging
import time
from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from accounts.models import Account
from core import sql
from core.turns import Asker, Turns
from games.models import CorrectionToCount, MatchGame, Stage, Tournament
from games.models.tournaments import Cancellation, NextRound
from games.tournaments import arena, corrected_games, match_games, pauses, queries, results, series, stages
from games.tournaments.club_members import follow_club
from games.tournaments.history import SERVICE
from games.tournaments.store import Busy, is_arena, locked, options_of

# The sweep shares this worker. A turn is one visit, which starts or ends a batch of games.
SECONDS_A_PASS = 0.2
LOOK_AT_OPEN_EVERY = timedelta(hours=1)
LOOK_AT_ARENA_EVERY = timedelta(seconds=1)
LOOK_AT_RUNNING_EVERY = timedelta(seconds=5)
LOOK_AT_SLOW_EVERY = timedelta(minutes=1)
OPEN_AT_MOST = timedelta(days=90)
ORGANISER_IS_ACTIVE = Q(organiser__suspended_at=None, organiser__deleted_at=None)

logger = logging.getLogger(__name__)
_turns = Turns()


def wanting_a_visit() -> list[QuerySet[Tournament]]:
    with_news = MatchGame.objects.filter(counted=False, game__ended_at__isnull=False).values("tournament")
    unfinished = Tournament.objects.filter(due_at__isnull=False)
    return [
        unfinished.filter(due_at__lte=Now()),
        unfinished.filter(id__in=with_news),
        unfinished.filter(status=Stage.OPEN).exclude(ORGANISER_IS_ACTIVE),
        Tournament.objects.filter(id__in=CorrectionToCount.objects.values("tournament")),
    ]


def advance_all() -> bool:
    """True if the time ran out first."""
    stop = time.monotonic() + SECONDS_A_PASS
    first, *others = (
        each.values_list("id", "made_from", "organiser", "visited_at") for each in wanting_a_visit()
    )
    rows = first.union(*others).order_by("visited_at")
    waiting = {tournament_id: Asker(*organiser) for tournament_id, *organiser, _ in rows}
    last_visits = {tournament_id: visited_at for tournament_id, *_, visited_at in rows}
    while waiting and time.monotonic() < stop:
        tournament_id, organiser = next(_turns.order(waiting.items()))
        _turns.served(waiting.pop(tournament_id))
        if tournament_id in last_visits and _visited_since(tournament_id, last_visits.pop(tournament_id)):
            continue
        try:
            if advance(tournament_id):
                waiting[tournament_id] = organiser
        except Busy:
            pass
        except Exception as error:
            if sql.is_database_failure(error):
                raise
            logger.exception("The pass failed on tournament %s", tournament_id)
            with suppress(Busy), locked(tournament_id, wait=False) as tournament:
                tournament.visited_at = sql.database_time()  # It goes to the back.
    return bool(waiting)


def _visited_since(tournament_id: str, visited_at: datetime | None) -> bool:
    """By another worker, which then goes on with it."""
    return not Tournament.objects.filter(Q(visited_at=visited_at), id=tournament_id).exists()


def advance(tournament_id: str) -> bool:
    """One visit. True if another, at once, may find more to do."""
    with locked(tournament_id, wait=False) as tournament:
        tournament.visited_at = now = sql.database_time()
        follow_club(tournament)
        if tournament.status == Stage.OPEN:
            return _start_if_due(tournament, now)
        corrected_games.count_corrections(tournament)
        if tournament.due_at is None:
            return False
        tournament.due_at = now + _interval(tournament)
        _take_in_results(tournament, now)
    ended_some = match_games.end_stray_games(tournament)

    with locked(tournament_id, wait=False) as tournament:
        went_on = tournament.status == Stage.RUNNING and _go_on(tournament, now)
        if tournament.due_at and (ended_some or went_on):
            tournament.due_at = now
    return ended_some or went_on


def _interval(tournament: Tournament) -> timedelta:
    if tournament.status != Stage.RUNNING:
        return LOOK_AT_RUNNING_EVERY
    if tournament.paused_at or tournament.waiting_since:
        return LOOK_AT_SLOW_EVERY
    if is_arena(tournament):
        return LOOK_AT_ARENA_EVERY
    return LOOK_AT_SLOW_EVERY if options_of(tournament).slow else LOOK_AT_RUNNING_EVERY


def _take_in_results(tournament: Tournament, now: datetime) -> None:
    if tournament.paused_at and tournament.paused_until and tournament.paused_until <= now:
        pauses.resume(tournament, SERVICE)
    if is_arena(tournament) and tournament.status == Stage.RUNNING and not tournament.paused_at:
        if arena.is_over(tournament, now):
            results.finish_now(tournament, now)
        else:
            arena.release_the_stood_up(tournament, now)
    results.count_ended_games(tournament)
    if tournament.status == Stage.RUNNING:
        pauses.pause_if_most_are_missing(tournament)
        results.withdraw_closed_accounts(tournament)
    elif not tournament.games.filter(counted=False).exists():
        tournament.due_at = None


def _go_on(tournament: Tournament, now: datetime) -> bool:
    """Start a batch of games, or a round. True if anything moved."""
    matches = results.settle_matches(tournament)
    if tournament.paused_at:
        return False
    if is_arena(tournament):
        return arena.start_games(tournament, now)
    if playing := [match for match in matches if not match.over]:
        wanting = match_games.wanting_a_game(tournament, playing, now)
        tournament.waiting_since = None
        if wanting or not queries.live_games(tournament).exists() or tournament.resting_until:
            tournament.due_at = now + LOOK_AT_RUNNING_EVERY  # Even if it is slow: something is held up.
        return bool(wanting and match_games.start_next_games(tournament, wanting))
    # A large round's pairing has a visit to itself, so that timers get a turn before it.
    return bool(matches) or _next_round(tournament, now)


def _next_round(tournament: Tournament, now: datetime) -> bool:
    if tournament.round == tournament.rounds:
        stages.finish(tournament)
        return True
    if _waits_for_organiser(tournament, now):
        tournament.waiting_since = tournament.waiting_since or now
        return False
    pauses.pause_if_nobody_is_left(tournament)
    if not tournament.paused_at:
        stages.pair_next_round(tournament)
    return True


def _waits_for_organiser(tournament: Tournament, now: datetime) -> bool:
    if (
        tournament.next_round != NextRound.MANUAL
        or (tournament.waiting_since or now) + pauses.LONGEST_WAIT < now
    ):
        return False
    organisers = Account.objects.filter(id__in=queries.organisers_of(tournament))
    return organisers.filter(suspended_at=None, deleted_at=None).exists()


def _start_if_due(tournament: Tournament, now: datetime) -> bool:
    """One that nobody can start, or that has too few entrants at its time, is cancelled."""
    closes_at = tournament.starts_at or tournament.created_at + OPEN_AT_MOST
    if not tournament.organiser.is_active:
        stages.cancel(tournament, Cancellation.ORGANISER_GONE)
    elif closes_at > now:
        tournament.due_at = min(closes_at, now + LOOK_AT_OPEN_EVERY)
        return False
    elif not tournament.starts_at:
        stages.cancel(tournament, Cancellation.NEVER_STARTED)
    elif not stages.begin(tournament):
        series.make_next(tournament, now)
        stages.cancel(tournament, Cancellation.TOO_FEW_ENTRANTS)
    return True
