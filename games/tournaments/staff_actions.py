"""Staff's actions on one tournament."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied

from accounts.models import Account
from core.sql import database_time
from games.engine.rules import RANKED
from games.engine.state import Refused
from games.models import AuditEntry, Entrant, Stage, Tournament, Visibility, Withdrawal
from games.staff.authority import require_permission
from games.staff.declaring import StaffAction, staff_action
from games.staff.forms import ReasonForm
from games.tournaments import stages
from games.tournaments.authority import MANAGE_TOURNAMENTS
from games.tournaments.queries import IN_THE_FIELD
from games.tournaments.store import locked, options_of


def require_over_tournament(staff: Account, action: StaffAction, tournament: Tournament) -> None:
    require_permission(staff, action)
    if not staff.is_superuser and tournament.entrants.filter(account=staff, withdrawal=None).exists():
        raise PermissionDenied("You play in this tournament. Ask another member of staff.")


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
            deed=action.name,
            tournament=tournament,
            account_id=account_id,
            reason=reason,
        )


def can_be_started(tournament: Tournament) -> bool:
    return tournament.status == Stage.OPEN and tournament.entrants.filter(IN_THE_FIELD).count() > 1


@staff_action(
    Tournament,
    "start",
    "Start the tournament",
    permission=MANAGE_TOURNAMENTS,
    warning="Entries close, and its first games start now. Whoever is not there loses on time.",
    offered=can_be_started,
)
def start(staff: Account, tournament_id: str, reason: str) -> None:
    with _audited(staff, start, tournament_id, reason) as tournament:
        if not (tournament.status == Stage.OPEN and stages.begin(tournament)):
            raise Refused("wrong_phase", "Only an open tournament with two entrants can be started.")


class EntrantField(forms.ModelChoiceField[Entrant]):
    def label_from_instance(self, entrant: Entrant) -> str:
        return str(entrant.account)


class EntrantForm(ReasonForm):
    def __init__(self, subject: Tournament, data: Any = None) -> None:
        super().__init__(subject, data)
        staying = subject.entrants.filter(withdrawal=None).select_related("account")
        self.fields["entrant"] = EntrantField(
            staying.order_by("account__username"), to_field_name="account_id"
        )
        self.order_fields(["entrant"])


def _has_entrants_left(tournament: Tournament) -> bool:
    return not tournament.ended_at and tournament.entrants.filter(withdrawal=None).exists()


@staff_action(
    Tournament,
    "remove_entrant",
    "Remove an entrant",
    permission=MANAGE_TOURNAMENTS,
    warning="They forfeit their live games, cannot enter again and cannot win. Their results so far stand.",
    offered=_has_entrants_left,
    form=EntrantForm,
    describe=lambda entry: entry.account and f"Removed {entry.account}",
)
def remove_entrant(staff: Account, tournament_id: str, reason: str, entrant: Entrant) -> None:
    with _audited(staff, remove_entrant, tournament_id, reason, entrant.account_id) as tournament:
        if not tournament.entrants.filter(id=entrant.id, withdrawal=None).exists():
            raise Refused("wrong_phase", "This entrant is already out.")
        stages.withdraw(tournament, {entrant.account_id: Withdrawal.REMOVED})


def can_be_made_rated(tournament: Tournament) -> bool:
    return (
        tournament.status == Stage.OPEN
        and tournament.ruleset in RANKED
        and tournament.visibility == Visibility.PUBLIC
        and not (tournament.rated or options_of(tournament).slow)
    )


@staff_action(
    Tournament,
    "make_rated",
    "Make it rated",
    permission=MANAGE_TOURNAMENTS,
    warning="Its games between two people, or two bots, change their ratings. It cannot be undone.",
    offered=can_be_made_rated,
)
def make_rated(staff: Account, tournament_id: str, reason: str) -> None:
    with _audited(staff, make_rated, tournament_id, reason) as tournament:
        if not can_be_made_rated(tournament):
            raise Refused(
                "wrong_phase",
                "Only an open, public, live tournament in a ranked ruleset can be made rated, once.",
            )
        tournament.rated = True


@staff_action(
    Tournament,
    "cancel",
    "Cancel the tournament",
    permission=MANAGE_TOURNAMENTS,
    warning="Its live games are aborted, and it has no winner. It cannot be resumed.",
    offered=lambda tournament: not tournament.ended_at,
)
def cancel(staff: Account, tournament_id: str, reason: str) -> None:
    with _audited(staff, cancel, tournament_id, reason) as tournament:
        stages.cancel(tournament)
