"""Staff's actions on one account."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group
from django.db import transaction
from oauth2_provider.models import Application

from accounts import second_factor
from accounts.actions import end_sessions, lock_accounts, lock_active, replace_password, revoke, take_back
from accounts.models import Account, FormerName, Kind
from accounts.notifications import ACCOUNT_EVENTS, notify
from accounts.oauth import standing
from accounts.usernames import save_with_name
from core.problems import Problem
from core.shapes import Stamped, open_enum, stamp
from core.sql import database_time
from core.wakeups import access_topic, wake
from games.engine.state import Refused
from games.models import AuditEntry, StaffAction, Ticket
from games.play.closed_accounts import end_games_of, take_out_of_play
from games.players.your_data import erase
from games.ratings.actions import relist
from games.staff.authority import require_over_account


@ACCOUNT_EVENTS
class AccountChanged(Stamped):
    """Staff have changed your account. `GET /me` has it as it is now."""

    type: Literal["account_changed"]
    field: Annotated[str, open_enum(["username", "kind"])]


@contextmanager
def _audited(
    staff: Account, action: StaffAction, account_id: str, reason: str, detail: str = ""
) -> Iterator[Account]:
    """The locked account. Staff's own is locked too, so that two cannot suspend each other at once."""
    with transaction.atomic():
        accounts = lock_accounts([staff.id, account_id])
        account = accounts.get(account_id)
        if account is None or account.deleted_at:
            raise Refused("wrong_phase", "This account has been deleted.")
        require_over_account(accounts[staff.id], action, account)
        yield account
        AuditEntry.objects.create(
            at=database_time(), staff=staff, deed=action, account=account, detail=detail, reason=reason
        )


def suspend(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, StaffAction.SUSPEND, account_id, reason) as account:
        if account.suspended_at:
            raise Refused("wrong_phase", "This account is already suspended.")
        account.suspended_at = database_time()
        account.save(update_fields=["suspended_at"])
        take_out_of_play(account)
        standing.refresh(Application.objects.filter(user=account))
    end_games_of(account_id)
    # Last, because it closes the player's streams, which have each `game_ended` to carry first.
    wake(access_topic(account_id))


def restore(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, StaffAction.RESTORE, account_id, reason) as account:
        if not account.suspended_at:
            raise Refused("wrong_phase", "This account is not suspended.")
        account.suspended_at = None
        account.save(update_fields=["suspended_at"])
        relist(account)
        standing.refresh(Application.objects.filter(user=account))


def revoke_tokens(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, StaffAction.REVOKE_TOKENS, account_id, reason) as account:
        revoke(account_id)
        end_sessions(account)


def rename(staff: Account, account_id: str, reason: str, username: str) -> None:
    with _audited(staff, StaffAction.RENAME, account_id, reason) as account:
        _require_registered(account)
        if username == account.username:
            raise Refused("wrong_phase", "That is its name already.")
        # An earlier release let a superuser take another's former name. It stays its first owner's.
        former, _ = FormerName.objects.get_or_create({"account": account}, name_hash=account.name_hash or "")
        if former.account_id == account.id:
            former.username = account.username
            former.save()
        try:
            save_with_name(account, username)
        except Problem as taken:
            raise Refused(taken.code, taken.detail) from None
        _tell(account, "username")


def delete(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, StaffAction.DELETE, account_id, reason) as account:
        erase(account)
    end_games_of(account_id)


def mark_as_bot(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, StaffAction.MARK_AS_BOT, account_id, reason) as account:
        if account.kind != Kind.HUMAN:
            raise Refused("wrong_phase", "Only a person's account can be marked as a bot.")
        _set_kind(account, Kind.BOT)


def mark_as_human(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, StaffAction.MARK_AS_HUMAN, account_id, reason) as account:
        if not was_marked_as_bot(account):
            raise Refused("wrong_phase", "This is only for an account that staff marked as a bot.")
        _set_kind(account, Kind.HUMAN)


def was_marked_as_bot(account: Account) -> bool:
    marks = AuditEntry.objects.filter(account=account, deed=StaffAction.MARK_AS_BOT)
    return account.kind == Kind.BOT and not account.deleted_at and marks.exists()


def _set_kind(account: Account, kind: Kind) -> None:
    account.kind = kind.value
    account.save(update_fields=["kind"])
    relist(account)
    Ticket.objects.filter(account=account).update(kind=account.kind, waiting_since=None)
    _tell(account, "kind")


def _tell(account: Account, field: str) -> None:
    notify([account.id], AccountChanged(type="account_changed", at=stamp(database_time()), field=field))


@transaction.atomic
def reset_second_factor(account_id: str) -> bool:
    """For the command line. False if there is none."""
    account = lock_accounts([account_id])[account_id]
    if not second_factor.has_second_factor(account):
        return False
    second_factor.remove(account)
    end_sessions(account)
    reason = "By `reset_second_factor`."
    AuditEntry.objects.create(
        at=database_time(), deed=StaffAction.RESET_FACTOR, account=account, reason=reason
    )
    return True


def set_password(staff: Account, account_id: str, reason: str, password: str) -> None:
    hashed = make_password(password)
    with _audited(staff, StaffAction.SET_PASSWORD, account_id, reason) as account:
        _require_registered(account)
        take_back(account, hashed)


@transaction.atomic
def take_back_by_command(account_id: str) -> None:
    """For an account whose password `changepassword` has just set."""
    account = lock_accounts([account_id])[account_id]
    take_back(account, account.password)
    reason = "By `changepassword`."
    AuditEntry.objects.create(
        at=database_time(), deed=StaffAction.SET_PASSWORD, account=account, reason=reason
    )


def change_own_password(staff: Account, password: str) -> Account:
    """For someone who has just given their old one."""
    hashed = make_password(password)
    with transaction.atomic():
        account = lock_active(staff.id)
        replace_password(account, hashed)
        AuditEntry.objects.create(
            at=database_time(), staff=staff, deed=StaffAction.SET_PASSWORD, account=staff, reason="Their own."
        )
    return account


def set_roles(staff: Account, account_id: str, reason: str, roles: Iterable[Group]) -> None:
    """An account is staff while it has a role."""
    roles = list(roles)
    detail = ", ".join(role.name for role in roles) or "None"
    with _audited(staff, StaffAction.SET_ROLES, account_id, reason, detail) as account:
        _require_registered(account)
        if account.is_superuser:
            raise Refused("wrong_phase", "A superuser has every permission, whatever their roles.")
        account.groups.set(roles)
        account.is_staff = bool(roles)
        account.save(update_fields=["is_staff"])


def _require_registered(account: Account) -> None:
    if account.kind == Kind.GUEST:
        raise Refused("wrong_phase", "A guest has no name to sign in with.")
