"""Playing a match of the current round again, setting its result, and undoing either."""

from collections.abc import Callable
from typing import Any

from core.problems import Problem, bad_field
from games.models import Match, Stage, Tournament
from games.models.tournaments import Change, SittingOut, Void
from games.tournaments import history, queries, results
from games.tournaments.actions.base import change, require_status
from games.tournaments.actions.entries import let_in
from games.tournaments.authority import Power, require
from games.tournaments.history import Actor
from games.tournaments.rules.matches import Format
from games.tournaments.store import is_arena


def replay(tournament_id: str, actor: Actor, match_id: str, reason: str) -> bool:
    """A player who missed it is brought back."""

    def is_new(tournament: Tournament, match: Match) -> bool:
        if is_arena(tournament):
            raise Problem(
                "wrong_phase", "An arena's game is not replayed. Set its result, or leave it to nobody."
            )
        for entrant in tournament.entrants.filter(seed__in=match.players):
            if entrant.withdrawal or entrant.sitting_out not in (None, SittingOut.MISSED):
                raise Problem("wrong_phase", "One of its players is out. They must be back in first.")
        latest = tournament.history.filter(match=match).order_by("id").last()
        just_replayed = latest and (latest.change, latest.reason) == (Change.REPLAYED, reason)
        ended = match.games.filter(void=None, game__ended_at__isnull=False).exists()
        return match.over or ended or (match.started > 0 and not just_replayed)

    def play_again(tournament: Tournament, match: Match) -> None:
        match.games.filter(void=Void.REPLAYED).update(void=Void.CALLED_OFF)
        match.games.filter(void=None, counted=True).update(void=Void.REPLAYED)
        match.games.filter(void=None).update(void=Void.CALLED_OFF)
        results.recount(tournament, [match])
        for entrant in tournament.entrants.filter(seed__in=match.players, sitting_out=SittingOut.MISSED):
            let_in(tournament, entrant)
        results.decide_again(tournament, [match])

    return _correct(tournament_id, actor, match_id, Change.REPLAYED, is_new, play_again, reason=reason)


def undo_replay(tournament_id: str, actor: Actor, match_id: str) -> bool:
    """The games that had ended before the latest replay count again, and those since do not."""

    def restore(tournament: Tournament, match: Match) -> None:
        match.games.filter(void=None).update(void=Void.CALLED_OFF)
        match.games.filter(void=Void.REPLAYED).update(void=None)
        results.recount(tournament, [match])
        results.decide_again(tournament, [match])

    def was_replayed(tournament: Tournament, match: Match) -> bool:
        return match.games.filter(void=Void.REPLAYED).exists()

    return _correct(tournament_id, actor, match_id, Change.REPLAY_UNDONE, was_replayed, restore)


def set_result(tournament_id: str, actor: Actor, match_id: str, winner_id: str | None, reason: str) -> bool:
    """It gives the match's points. Its ended games stay among the players' wins and losses."""

    def winning_seed(tournament: Tournament, match: Match) -> int | None:
        if winner_id is None and tournament.format == Format.KNOCKOUT:
            raise bad_field("winner", "required", "A knockout match needs a winner.")
        winner = tournament.entrants.filter(account=winner_id, seed__in=match.players).first()
        if winner_id and not winner:
            raise bad_field("winner", "not_a_player", "Name one of this match's two players.")
        return winner.seed if winner else None

    def differs(tournament: Tournament, match: Match) -> bool:
        return winning_seed(tournament, match) != match.winner or not match.ruled

    def rule(tournament: Tournament, match: Match) -> None:
        results.make_void(tournament, match.games.filter(counted=False))
        match.refresh_from_db()
        match.over, match.winner, match.walkover, match.ruled = (
            True,
            winning_seed(tournament, match),
            False,
            True,
        )
        results.save_results(tournament, [match])

    details = {"reason": reason, "account_id": winner_id}
    return _correct(tournament_id, actor, match_id, Change.RESULT_SET, differs, rule, **details)


def undo_result(tournament_id: str, actor: Actor, match_id: str) -> bool:
    def forget(tournament: Tournament, match: Match) -> None:
        results.decide_again(tournament, [match])

    return _correct(
        tournament_id, actor, match_id, Change.RESULT_UNDONE, lambda _, match: match.ruled, forget
    )


def _correct(
    tournament_id: str,
    actor: Actor,
    match_id: str,
    what: Change,
    needed: Callable[[Tournament, Match], bool],
    make: Callable[[Tournament, Match], None],
    **details: Any,
) -> bool:
    def is_needed(tournament: Tournament) -> bool:
        require(tournament, actor, Power.CORRECT)
        match = queries.match(tournament, match_id)
        if tournament.status == Stage.FINISHED:
            raise Problem("wrong_phase", "This tournament has finished. Reopen it first.")
        require_status(tournament, "No match can be corrected", Stage.RUNNING)
        if match.round != tournament.round:
            raise Problem(
                "wrong_phase", f"Round {tournament.round} has begun. Reopen round {match.round} first."
            )
        if len(match.players) == 1:
            raise Problem("wrong_phase", "A bye has no opponent, so there is nothing to correct.")
        return needed(tournament, match)

    def correct(tournament: Tournament) -> None:
        results.count_ended_games(tournament, None)
        match = queries.match(tournament, match_id)
        make(tournament, match)
        results.settle_matches(tournament)
        players = tournament.entrants.filter(seed__in=match.players).values_list("account", flat=True)
        history.record(tournament, what, actor, players, match=match, **details)

    return change(tournament_id, actor, is_needed, correct)
