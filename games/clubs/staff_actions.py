"""Staff's actions on one club."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db import transaction

from accounts.actions import lock_accounts
from accounts.models import MAX_NAME_LENGTH, Account, Club, Membership
from core.problems import Problem
from core.sql import database_time
from games.clubs import authority
from games.clubs.actions import clubs
from games.engine.state import Refused
from games.models import AuditEntry
from games.staff.authority import require_permission
from games.staff.declaring import StaffAction, staff_action
from games.staff.forms import ReasonForm

MANAGE_CLUBS = "accounts.manage_clubs"


def require_over_club(staff: Account, action: StaffAction, club: Club) -> None:
    require_permission(staff, action)
    if not staff.is_superuser and authority.leads(club.id, staff.id):
        raise PermissionDenied("You lead this club. Ask another member of staff.")


def is_kept(club: Club) -> bool:
    """Whether it is open, or can still be reopened."""
    return not club.closed_at or club.closed_at + authority.UNDOABLE_FOR > database_time()


@contextmanager
def _audited(
    staff: Account, action: StaffAction, club_id: str, reason: str, account: Account | None = None
) -> Iterator[Club]:
    with transaction.atomic():
        club = authority.lock_clubs(club_id)[club_id]
        require_over_club(staff, action, club)
        if not is_kept(club):
            raise Refused("wrong_phase", "This club has been closed for too long to be changed.")
        yield club
        AuditEntry.objects.create(
            at=database_time(), staff=staff, deed=action.name, club=club, account=account, reason=reason
        )


def _which_club(entry: AuditEntry) -> str:
    return f"{entry.club} ({entry.club_id})"


class ClubNameForm(ReasonForm):
    name = forms.CharField(label="New name", max_length=MAX_NAME_LENGTH)
    clear_description = forms.BooleanField(label="Clear its description too", required=False)

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())


@staff_action(
    Club,
    "rename_club",
    "Rename the club",
    permission=MANAGE_CLUBS,
    warning="Its members see the new name at once. Its leaders can change it again.",
    offered=is_kept,
    form=ClubNameForm,
    describe=_which_club,
)
def rename(staff: Account, club_id: str, reason: str, name: str, clear_description: bool) -> None:
    with _audited(staff, rename, club_id, reason) as club:
        club.name, club.description = name, "" if clear_description else club.description
        club.save()


@staff_action(
    Club,
    "close_club",
    "Close the club",
    permission=MANAGE_CLUBS,
    warning="Its managed members are signed out, and its unfinished tournaments are cancelled. Only staff "
    "can reopen it. After 30 days it is erased, and the accounts that it manages are deleted.",
    offered=lambda club: is_kept(club) and not club.closed_by_staff,
    describe=_which_club,
)
def close(staff: Account, club_id: str, reason: str) -> None:
    """One that a leader has closed can be closed by staff too, which keeps that leader from reopening it."""
    with _audited(staff, close, club_id, reason) as club:
        if club.closed_by_staff:
            raise Refused("wrong_phase", "Staff have already closed this club.")
        clubs.shut(club)
        club.closed_by_staff = True
        club.save()


@staff_action(
    Club,
    "reopen_club",
    "Reopen the club",
    permission=MANAGE_CLUBS,
    warning="Its members are back, and their cards work again. Its cancelled tournaments stay cancelled.",
    offered=lambda club: club.closed_at and is_kept(club),
    describe=_which_club,
)
def reopen(staff: Account, club_id: str, reason: str) -> None:
    with _audited(staff, reopen, club_id, reason) as club:
        if not club.closed_at:
            raise Refused("wrong_phase", "This club is open.")
        if not club.memberships.filter(leader=True, account__suspended_at=None).exists():
            raise Refused("wrong_phase", "This club has nobody to lead it. Appoint a leader first.")
        clubs.reopen(club)


class LeaderForm(ReasonForm):
    leader = forms.CharField(
        max_length=150, help_text="The username of an account of its owner's. It need not be a member yet."
    )

    def clean_leader(self) -> Any:
        account = Account.objects.named(self.cleaned_data["leader"])
        if account is None or account.house:
            raise forms.ValidationError("No account that could lead a club has that name.", "unknown_player")
        return account


@staff_action(
    Club,
    "appoint_leader",
    "Appoint a leader",
    permission=MANAGE_CLUBS,
    warning="They see every member's name, and can make a card that signs in as any managed member. "
    "Make sure first that they are who they say.",
    offered=is_kept,
    form=LeaderForm,
    describe=_which_club,
)
@transaction.atomic
def appoint_leader(staff: Account, club_id: str, reason: str, leader: Account) -> None:
    leader = lock_accounts([leader.id])[leader.id]
    with _audited(staff, appoint_leader, club_id, reason, leader) as club:
        # A leader could sign in as a member, and so see a live fleet.
        if leader.is_staff and not staff.is_superuser:
            raise PermissionDenied("Only a superuser can appoint a member of staff.")
        if not leader.is_active or authority.leads(club.id, leader.id):
            raise Refused("wrong_phase", "That account is suspended, or leads this club already.")
        if not club.memberships.filter(account=leader, removed_at=None).exists():
            try:
                clubs.require_room_for_a_club(leader)
            except Problem as full:
                raise Refused("wrong_phase", full.detail) from None
        Membership.objects.update_or_create({"leader": True, "removed_at": None}, club=club, account=leader)
