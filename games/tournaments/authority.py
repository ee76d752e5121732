"""What an organiser may do to a tournament. Actions ask before they act, and replies so as to offer it."""

from enum import StrEnum

from accounts.models import Account
from accounts.second_factor import needs_second_factor
from core.problems import Problem
from games.models import Stage, Tournament

MANAGE_TOURNAMENTS = "games.manage_tournaments"


class Power(StrEnum):
    START = "start"
    REMOVE = "remove"
    CANCEL = "cancel"


def powers_of(tournament: Tournament, account_id: str | None) -> list[Power]:
    if tournament.organiser_id != account_id or tournament.ended_at:
        return []
    timely = [power for power in Power if power is not Power.START or tournament.status == Stage.OPEN]
    return [power for power in timely if not _refusal(tournament, power)]


def require_organiser(tournament: Tournament, account_id: str) -> None:
    if tournament.organiser_id != account_id:
        raise Problem("not_organiser")


def protect_ratings(tournament: Tournament, power: Power) -> None:
    if refusal := _refusal(tournament, power):
        raise Problem("staff_only", refusal)


def require_staff(account: Account, rule: str) -> None:
    if refusal := _unless_staff(account, rule):
        raise Problem("staff_only", refusal)


def _refusal(tournament: Tournament, power: Power) -> str | None:
    """Each of these could win rated games unplayed, or call off lost ones.

    A start that nobody expects wins by time-out, and a removal hands the opponents their games.
    """
    if tournament.rated and power is Power.START:
        rule = "Only staff can start a rated tournament, unless it starts by itself at its announced time"
    elif tournament.rated and tournament.status == Stage.RUNNING:
        rule = "Only staff can step in once a rated tournament has started"
    else:
        return None
    organiser = tournament.organiser
    if refusal := _unless_staff(organiser, rule):
        return refusal
    if not organiser.is_superuser and tournament.entrants.filter(account=organiser, withdrawal=None).exists():
        return "You play in this rated tournament. Ask another member of staff."
    return None


def _unless_staff(account: Account, rule: str) -> str | None:
    if not (account.is_staff and account.has_perm(MANAGE_TOURNAMENTS)):
        return f"{rule}. Ask them."
    return "A token is no second factor. Do this in the admin." if needs_second_factor(account) else None
