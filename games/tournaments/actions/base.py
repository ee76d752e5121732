"""What every action on a tournament does first."""

from collections.abc import Callable

from accounts.models import Account, Kind
from accounts.privacy import Viewer
from core.problems import Problem
from core.rate_limits import charge
from games.models import Stage, Tournament
from games.models.tournaments import Role
from games.tournaments import queries
from games.tournaments.club_members import follow_club
from games.tournaments.history import Actor
from games.tournaments.store import locked


def change(
    tournament_id: str,
    actor: Actor,
    needed: Callable[[Tournament], object],
    make: Callable[[Tournament], object],
    limit: str = "tournament_changes",
) -> bool:
    """`needed` raises a refusal, or says whether there is anything to do. True if `make` was called.

    A request that is refused, or changes nothing, is answered before the lock is taken, and the others are
    limited. So nobody can keep the pass from a tournament by repeating one.
    """
    caller_id = None if actor.role is Role.STAFF else actor.account_id
    if caller_id:
        found = queries.visible_tournament(tournament_id, Viewer(caller_id))
    else:
        found = queries.tournament(tournament_id)
    if not needed(found):
        return False
    if caller_id:
        charge(limit, caller_id)
    with locked(tournament_id) as tournament:
        follow_club(tournament)
        if not needed(tournament):
            return False
        make(tournament)
        return True


def registered(account: Account) -> Account:
    if account.kind == Kind.GUEST:
        raise Problem("account_required")
    return account


def require_status(tournament: Tournament, refusal: str, *allowed: Stage) -> None:
    if tournament.status not in allowed:
        raise Problem("wrong_phase", f"{refusal}: this tournament is {tournament.status}.")
