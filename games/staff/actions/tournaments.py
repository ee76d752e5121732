"""Staff's actions on one tournament."""

from collections.abc import Iterator
from contextlib import contextmanager

from accounts.models import Account
from core.sql import database_time
from games.engine.state import Refused
from games.models import AuditEntry, Entrant, StaffAction, Stage, Tournament, Visibility, Withdrawal
from games.staff.authority import require_over_tournament
from games.tournaments import stages
from games.tournaments.queries import IN_THE_FIELD
from games.tournaments.store import locked, options_of


@contextmanager
def _audited(
    staff: Account, action: StaffAction, tournament_id: str, reason: str, account_id: str | None = None
) -> Iterator[Tournament]:
    with locked(tournament_id) as tournament:
        require_over_tournament(staff, action, tournament)
        if tournament.ended_at:
            raise Refused("wrong_phase", "This tournament has already ended.")
        yield tournament
        AuditEntry.objects.create(
            at=database_time(),
            staff=staff,
            deed=action,
            tournament=tournament,
            account_id=account_id,
            reason=reason,
        )


def start(staff: Account, tournament_id: str, reason: str) -> None:
    with _audited(staff, StaffAction.START, tournament_id, reason) as tournament:
        if not (tournament.status == Stage.OPEN and stages.begin(tournament)):
            raise Refused("wrong_phase", "Only an open tournament with two entrants can be started.")


def can_be_started(tournament: Tournament) -> bool:
    return tournament.status == Stage.OPEN and tournament.entrants.filter(IN_THE_FIELD).count() > 1


def cancel(staff: Account, tournament_id: str, reason: str) -> None:
    with _audited(staff, StaffAction.CANCEL, tournament_id, reason) as tournament:
        stages.cancel(tournament)


def remove_entrant(staff: Account, tournament_id: str, reason: str, entrant: Entrant) -> None:
    with _audited(staff, StaffAction.REMOVE_ENTRANT, tournament_id, reason, entrant.account_id) as tournament:
        if not tournament.entrants.filter(id=entrant.id, withdrawal=None).exists():
            raise Refused("wrong_phase", "This entrant is already out.")
        stages.withdraw(tournament, {entrant.account_id: Withdrawal.REMOVED})


def make_rated(staff: Account, tournament_id: str, reason: str) -> None:
    with _audited(staff, StaffAction.MAKE_RATED, tournament_id, reason) as tournament:
        if not can_be_made_rated(tournament):
            raise Refused(
                "wrong_phase", "Only an open, public, live tournament can be made rated, and only once."
            )
        tournament.rated = True


def can_be_made_rated(tournament: Tournament) -> bool:
    return (
        tournament.status == Stage.OPEN
        and tournament.visibility == Visibility.PUBLIC
        and not (tournament.rated or options_of(tournament).slow)
    )
