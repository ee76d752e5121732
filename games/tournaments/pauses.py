"""Pausing a tournament with all its live games. Each function is for one that is locked."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Max

from accounts.actions import lock_accounts
from core.sql import database_time
from games.engine.state import Pauser
from games.models import Tournament
from games.models.tournaments import Change, Role
from games.play import pausing
from games.play.loading import LoadedGame, lock_many
from games.tournaments import history, queries
from games.tournaments.history import SERVICE, Actor
from games.tournaments.rules.matches import Format
from games.tournaments.store import absent_from, is_arena, options_of

# After this, a pause or a wait for the organiser ends by itself, so that every tournament does.
LONGEST_WAIT = timedelta(days=14)
PAUSES_ITSELF_FOR = timedelta(days=1)
RATED_PAUSES_ITSELF_FOR = timedelta(minutes=15)
# In all. A pause renews every timer, so even the shortest uses up some of it.
RATED_ALLOWANCE, RATED_PAUSE_COSTS = timedelta(minutes=30), timedelta(minutes=5)
MOST_ARE_MISSING = "Most players are missing, so the organiser has been asked how to go on."


def pause(tournament: Tournament, actor: Actor, note: str) -> None:
    """If it is paused already, this changes who holds it and why."""
    for game in _lock_live_games(tournament):
        pausing.pause(game, Pauser.ORGANISER, note)
    now = database_time()
    if not tournament.paused_at or tournament.paused_by != actor.role:
        _charge(tournament, now)
        _move_the_end(tournament, now)
        tournament.paused_at, tournament.paused_until = now, now + _longest(tournament, actor.role)
    tournament.paused_by, tournament.pause_note = actor.role, note
    history.record(tournament, Change.PAUSED, actor, queries.concerned_by(tournament), reason=note)


def resume(tournament: Tournament, actor: Actor) -> None:
    lift(tournament)
    history.record(tournament, Change.RESUMED, actor, queries.concerned_by(tournament))


def lift(tournament: Tournament) -> None:
    """End the pause, and tell only the games' players."""
    games = _lock_live_games(tournament)
    if options_of(tournament).slow:  # Each game tells an account, and accounts are locked in one order.
        lock_accounts(queries.concerned_by(tournament))
    for game in games:
        pausing.resume(game, Pauser.ORGANISER)
    now = database_time()
    _charge(tournament, now)
    _move_the_end(tournament, now)
    tournament.paused_at = None


def allowance_left(tournament: Tournament) -> timedelta:
    """To the organisers of a rated tournament."""
    return RATED_ALLOWANCE - tournament.paused_for


def pause_if_most_are_missing(tournament: Tournament) -> None:
    """Once in a round: whoever resumes it has chosen to go on without them."""
    if tournament.paused_at or tournament.paused_itself_in == tournament.round or is_arena(tournament):
        return
    deserted = tournament.games.filter(match__round=tournament.round, void=None, deserters__gt=0)
    missing = sum(deserted.values("match").annotate(most=Max("deserters")).values_list("most", flat=True))
    if missing and missing > tournament.matches.filter(round=tournament.round, players__len=2).count():
        _pause_itself(tournament)


def pause_if_nobody_is_left(tournament: Tournament) -> None:
    """Before a round is paired. Otherwise all that remain would go by at once, while everyone is at lunch."""
    if tournament.paused_itself_in == tournament.round or tournament.format == Format.KNOCKOUT:
        return
    absent = absent_from(tournament)
    present = queries.seeded(tournament).count() - len(absent.withdrawn) - len(absent.sitting_out)
    if absent.sitting_out and present < 2:
        _pause_itself(tournament)


def _pause_itself(tournament: Tournament) -> None:
    tournament.paused_itself_in = tournament.round
    pause(tournament, SERVICE, MOST_ARE_MISSING)


def _longest(tournament: Tournament, role: Role) -> timedelta:
    if role is Role.SERVICE:
        return RATED_PAUSES_ITSELF_FOR if tournament.rated else PAUSES_ITSELF_FOR
    return allowance_left(tournament) if tournament.rated and role is Role.ORGANISER else LONGEST_WAIT


def _charge(tournament: Tournament, now: datetime) -> None:
    if tournament.paused_at and tournament.paused_by == Role.ORGANISER:
        tournament.paused_for += max(now - tournament.paused_at, RATED_PAUSE_COSTS)


def _move_the_end(tournament: Tournament, now: datetime) -> None:
    if tournament.paused_at and tournament.ends_at:
        tournament.ends_at += now - tournament.paused_at


def _lock_live_games(tournament: Tournament) -> Sequence[LoadedGame]:
    games = lock_many(list(queries.live_games(tournament).values_list("game", flat=True)))
    return [game for game in games if not game.state.over]
