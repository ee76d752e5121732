"""Starting a tournament, holding it, taking it on or back a round, and ending it."""

from core.problems import Problem, bad_field
from core.rate_limits import charge
from core.sql import database_time
from games.models import Stage, Tournament
from games.models.tournaments import Cancellation, Change, NextRound, Role, SittingOut
from games.tournaments import history, pauses, results, stages
from games.tournaments.actions.base import change, require_status
from games.tournaments.actions.entries import let_in
from games.tournaments.actions.settings import require_room_for_another
from games.tournaments.authority import Power, can_be_reopened, require
from games.tournaments.history import Actor
from games.tournaments.store import is_arena

# These go through every live game.
HEAVY = "tournament_pauses"


def start(tournament_id: str, actor: Actor) -> bool:
    def is_to_start(tournament: Tournament) -> bool:
        require(tournament, actor, None)
        if tournament.started_at and tournament.status != Stage.CANCELLED:
            return False
        require_status(tournament, "It cannot be started", Stage.OPEN)
        require(tournament, actor, Power.START)
        return True

    def begin(tournament: Tournament) -> None:
        if tournament.repeat and actor.role is not Role.STAFF:  # Its start makes the next.
            require_room_for_another(tournament.organiser_id)
            charge("new_tournaments", tournament.organiser_id)
        if not stages.begin(tournament):
            raise Problem("too_few_entrants")

    return change(tournament_id, actor, is_to_start, begin)


def cancel(tournament_id: str, actor: Actor) -> bool:
    def is_to_cancel(tournament: Tournament) -> bool:
        require(tournament, actor, None if tournament.ended_at else Power.CANCEL)
        if tournament.status == Stage.FINISHED:
            raise Problem("wrong_phase", "This tournament has finished, so it cannot be cancelled.")
        return tournament.status != Stage.CANCELLED

    why = Cancellation.STAFF if actor.role is Role.STAFF else Cancellation.ORGANISER
    return change(tournament_id, actor, is_to_cancel, lambda found: stages.cancel(found, why))


def pause(tournament_id: str, actor: Actor, note: str = "") -> bool:
    """Pausing again changes the note, if one is given."""

    def is_new(tournament: Tournament) -> bool:
        require(tournament, actor, Power.PAUSE)
        require_status(tournament, "It cannot be paused", Stage.RUNNING)
        held = tournament.paused_at and tournament.paused_by == actor.role
        return not held or note not in ("", tournament.pause_note)

    return change(tournament_id, actor, is_new, lambda found: pauses.pause(found, actor, note), HEAVY)


def resume(tournament_id: str, actor: Actor, *, replay_missed: bool = False) -> bool:
    def is_paused(tournament: Tournament) -> bool:
        require(tournament, actor, Power.RESUME)
        if replay_missed:
            require(tournament, actor, Power.CORRECT)
        require_status(tournament, "It cannot be resumed", Stage.RUNNING)
        return tournament.paused_at is not None

    def go_on(tournament: Tournament) -> None:
        pauses.resume(tournament, actor)
        if replay_missed:
            _replay_missed_games(tournament)

    return change(tournament_id, actor, is_paused, go_on)


def _replay_missed_games(tournament: Tournament) -> None:
    """Those of this round that ran out on the clock. Whoever sits out for missing one is brought back."""
    results.count_ended_games(tournament, None)
    missing = list(tournament.entrants.filter(sitting_out=SittingOut.MISSED))
    matches = tournament.matches.filter(round=tournament.round, ruled=False)
    if not is_arena(tournament):
        missed = results.make_void(tournament, tournament.games.filter(match__in=matches, deserters__gt=0))
        results.decide_again(tournament, {*missed, *matches.filter(walkover=True)})
    for entrant in missing:
        let_in(tournament, entrant)
    tournament.paused_itself_in = None


def next_round(tournament_id: str, actor: Actor, number: int | None = None) -> bool:
    """`number` is the round to start. Without it, one that has only just begun is taken to be meant."""

    def is_due(tournament: Tournament) -> bool:
        require(tournament, actor, Power.NEXT_ROUND)
        if number is not None and number <= tournament.round:
            return False
        require_status(tournament, "No round can be started", Stage.RUNNING)
        if tournament.next_round != NextRound.MANUAL:
            raise Problem(
                "wrong_phase", "Its rounds start by themselves. Set `next_round` to `manual` first."
            )
        if number not in (None, tournament.round + 1):
            raise bad_field("round", "conflict", f"The next round is {tournament.round + 1}.")
        if unfinished := tournament.matches.filter(over=False).count():
            ended = tournament.games.filter(
                match__round=tournament.round, void=None, game__ended_at__isnull=False
            )
            if number is None and tournament.round > 1 and not ended.exists():
                return False
            still = "1 match is" if unfinished == 1 else f"{unfinished} matches are"
            raise Problem("wrong_phase", f"{still} still being played. Wait, or set the results.")
        if tournament.paused_at:
            raise Problem("wrong_phase", "This tournament is paused. Resume it first.")
        return tournament.round != tournament.rounds

    def pair(tournament: Tournament) -> None:
        stages.pair_next_round(tournament)
        history.record(tournament, Change.ROUND_STARTED, actor, [])

    return change(tournament_id, actor, is_due, pair, HEAVY)


def finish(tournament_id: str, actor: Actor) -> bool:
    def is_running(tournament: Tournament) -> bool:
        require(tournament, actor, None if tournament.ended_at else Power.FINISH)
        if tournament.status == Stage.FINISHED:
            return False
        require_status(tournament, "It cannot be finished", Stage.RUNNING)
        if tournament.paused_at:
            require(tournament, actor, Power.RESUME)
        return True

    def end(tournament: Tournament) -> None:
        if tournament.paused_at and is_arena(tournament):  # Its games are played out.
            pauses.lift(tournament)
        history.record(tournament, Change.FINISHED, actor, [])
        results.finish_now(tournament, database_time())

    return change(tournament_id, actor, is_running, end, HEAVY)


def reopen(tournament_id: str, actor: Actor, number: int | None = None) -> bool:
    """Go back to a round, and pause there so that it can be corrected. By default, undo the finish."""

    def is_past(tournament: Tournament) -> bool:
        require(tournament, actor, Power.REOPEN)
        require_status(tournament, "It cannot be reopened", Stage.RUNNING, Stage.FINISHED)
        wanted = number or tournament.round
        if wanted > tournament.round:
            raise bad_field("round", "max_value", f"It has only reached round {tournament.round}.")
        if wanted == tournament.round and not tournament.ended_at:
            return False
        if not can_be_reopened(tournament):
            raise Problem(
                "wrong_phase", f"It finished over {pauses.LONGEST_WAIT.days} days ago, so it stands."
            )
        if tournament.paused_at:
            require(tournament, actor, Power.RESUME)
        later = tournament.games.filter(match__round__gt=wanted, void=None, game__seats__won=True)
        if later.exists():
            raise Problem(
                "wrong_phase", "A later round has results. Replay those matches first, to clear them."
            )
        return True

    def go_back(tournament: Tournament) -> None:
        if tournament.ended_at and actor.role is not Role.STAFF:
            require_room_for_another(tournament.organiser_id)
        if tournament.ended_at and tournament.ends_at:  # An arena has the time that it had.
            tournament.ends_at += database_time() - tournament.ended_at
        tournament.status, tournament.ended_at, tournament.winner = Stage.RUNNING, None, None
        tournament.round, tournament.waiting_since = number or tournament.round, None
        later = tournament.matches.filter(round__gt=tournament.round)
        results.make_void(tournament, tournament.games.filter(match__in=later))
        later.delete()
        tournament.entrants.filter(first_round__gt=tournament.round).update(first_round=tournament.round + 1)
        tournament.paused_itself_in = tournament.round
        history.record(tournament, Change.REOPENED, actor, [])
        pauses.pause(tournament, actor, "Reopened, to be put right.")

    return change(tournament_id, actor, is_past, go_back, HEAVY)
