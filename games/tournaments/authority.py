"""What an organiser may do to a tournament. Actions ask before they act, and replies so as to offer it."""

from enum import StrEnum

from django.utils import timezone

from accounts.models import Account
from accounts.second_factor import needs_second_factor
from core.problems import Problem
from games.models import Stage, Tournament
from games.models.tournaments import NextRound, Role
from games.tournaments import pauses, queries
from games.tournaments.history import Actor
from games.tournaments.store import is_arena

MANAGE_TOURNAMENTS = "games.manage_tournaments"


class Power(StrEnum):
    START = "start"
    REMOVE = "remove"
    CANCEL = "cancel"
    RENAME = "rename"
    EDIT = "edit"
    PAUSE = "pause"
    RESUME = "resume"
    CORRECT = "correct"
    NEXT_ROUND = "next_round"
    FINISH = "finish"
    REOPEN = "reopen"
    APPOINT = "appoint"


def powers_of(tournament: Tournament, account_id: str) -> list[Power]:
    """For one of its organisers."""
    running, paused = tournament.status == Stage.RUNNING, tournament.paused_at is not None
    timely = dict.fromkeys(Power, tournament.ended_at is None) | {
        Power.START: tournament.status == Stage.OPEN,
        Power.PAUSE: running and not paused,
        Power.RESUME: paused,
        Power.CORRECT: running,
        Power.NEXT_ROUND: awaits_next_round(tournament) and not paused,
        Power.FINISH: running,
        Power.REOPEN: can_be_reopened(tournament),
    }
    return [power for power in Power if timely[power] and not _refusal(tournament, account_id, power)]


def awaits_next_round(tournament: Tournament) -> bool:
    return tournament.waiting_since is not None and tournament.next_round == NextRound.MANUAL


def can_be_reopened(tournament: Tournament) -> bool:
    if tournament.status == Stage.FINISHED and tournament.ended_at:
        return tournament.ended_at + pauses.LONGEST_WAIT > timezone.now()
    return tournament.status == Stage.RUNNING and tournament.round > 1 and not is_arena(tournament)


def require(tournament: Tournament, actor: Actor, power: Power | None) -> None:
    """With no `power`, only that they are one of its organisers."""
    if actor.role is Role.STAFF:
        return
    if actor.account_id not in queries.organisers_of(tournament):
        raise Problem("not_organiser")
    if power and (refusal := _refusal(tournament, actor.account_id, power)):
        raise refusal


def require_staff(account: Account, rule: str) -> None:
    if refusal := _unless_staff(account, rule):
        raise refusal


def _refusal(tournament: Tournament, account_id: str, power: Power) -> Problem | None:
    if power is Power.APPOINT and account_id != tournament.organiser_id:
        return Problem("not_organiser", "Only its main organiser can choose its co-organisers.")
    spent = tournament.rated and pauses.allowance_left(tournament) < pauses.RATED_PAUSE_COSTS
    if power is Power.PAUSE and spent:
        return Problem(
            "staff_only", "This rated tournament has been paused for as long as it may. Ask staff."
        )
    if power in (Power.PAUSE, Power.RESUME) and tournament.paused_at and tournament.paused_by == Role.STAFF:
        return Problem("staff_only", "Staff have paused this tournament. Ask them.")
    rule = _rule_of_ratings(tournament, account_id, power) if tournament.rated else None
    if rule is None:
        return None
    account = Account.objects.get(id=account_id)
    if refusal := _unless_staff(account, rule):
        return refusal
    if not account.is_superuser and _plays_in(tournament, account_id):
        return Problem("staff_only", "You play in this rated tournament. Ask another member of staff.")
    return None


def _rule_of_ratings(tournament: Tournament, account_id: str, power: Power) -> str | None:
    """Most powers could win rated games unplayed, or call off lost ones.

    A start that nobody expects wins by time-out, a removal hands the opponents their games, and a pause
    saves someone who is about to run out of time.
    """
    if power in (Power.RENAME, Power.APPOINT):
        return None
    if power is Power.START:
        return "Only staff can start a rated tournament, unless it starts by itself at its announced time"
    if power is Power.EDIT:
        return "Only staff can change more of a rated tournament than its name and description"
    if power in (Power.PAUSE, Power.RESUME) and not _plays_in(tournament, account_id):
        return None
    return "Only staff can step in once a rated tournament has started" if tournament.started_at else None


def _plays_in(tournament: Tournament, account_id: str) -> bool:
    """Someone who has withdrawn can come back, so they count once it has started."""
    entries = tournament.entrants.filter(account=account_id)
    return entries.filter(queries.IN_THE_FIELD).exists()


def _unless_staff(account: Account, rule: str) -> Problem | None:
    if not (account.is_staff and account.has_perm(MANAGE_TOURNAMENTS)):
        return Problem("staff_only", f"{rule}. Ask them.")
    if needs_second_factor(account):
        return Problem("staff_only", "A token is no second factor. Do this in the admin.")
    return None
