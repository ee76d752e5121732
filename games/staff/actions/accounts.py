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
from games.models import AuditEntry, Ticket
from games.play.closed_accounts import end_games_of, take_out_of_play
from games.players.your_data import erase
from games.ratings.actions import relist
from games.staff import names
from games.staff.authority import require_over_account
from games.staff.declaring import RESET_FACTOR, StaffAction, staff_action
from games.staff.forms import PasswordForm, RenameForm, RolesForm

SUSPEND, MANAGE = "games.suspend_account", "games.manage_accounts"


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
            at=database_time(), staff=staff, deed=action.name, account=account, detail=detail, reason=reason
        )


@staff_action(
    Account,
    "suspend",
    "Suspend",
    permission=SUSPEND,
    warning="The account loses its live games, leaves the leaderboards, and is shut out until restored.",
    offered=lambda account: account.is_active,
    on_own_account=False,
)
def suspend(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, suspend, account_id, reason) as account:
        if account.suspended_at:
            raise Refused("wrong_phase", "This account is already suspended.")
        account.suspended_at = database_time()
        account.save(update_fields=["suspended_at"])
        take_out_of_play(account)
        standing.refresh(Application.objects.filter(user=account))
    end_games_of(account_id)
    # Last, because it closes the player's streams, which have each `game_ended` to carry first.
    wake(access_topic(account_id))


@staff_action(
    Account,
    "restore",
    "Restore",
    permission=SUSPEND,
    warning="Its tokens work again, and it returns to the leaderboards. The games that it lost stay lost.",
    offered=lambda account: account.suspended_at and not account.deleted_at,
)
def restore(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, restore, account_id, reason) as account:
        if not account.suspended_at:
            raise Refused("wrong_phase", "This account is not suspended.")
        account.suspended_at = None
        account.save(update_fields=["suspended_at"])
        relist(account)
        standing.refresh(Application.objects.filter(user=account))


@staff_action(
    Account,
    "revoke_tokens",
    "Revoke all tokens",
    permission="games.revoke_tokens",
    warning="Every client, app and page is signed out, and its streams close. A guest can never get back in.",
    offered=lambda account: not account.deleted_at,
)
def revoke_tokens(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, revoke_tokens, account_id, reason) as account:
        revoke(account_id)
        end_sessions(account)


@staff_action(
    Account,
    "set_password",
    "Set a new password",
    permission="games.set_password",
    warning="This takes the account back from whoever has it. Its old password, tokens, webhooks, mail "
    "address and second factor go, and its OAuth apps are turned off. "
    "Ask the owner to change the password again.",
    offered=lambda account: account.username,
    form=PasswordForm,
    on_own_account=False,
    shows_fleets=True,
)
def set_password(staff: Account, account_id: str, reason: str, password: str) -> None:
    hashed = make_password(password)
    with _audited(staff, set_password, account_id, reason) as account:
        _require_registered(account)
        take_back(account, hashed)


def _former_names(entry: AuditEntry) -> str | None:
    former = vars(entry)["former_names"]
    return f"Formerly {names.former_names(former)}" if former else None


@staff_action(
    Account,
    "rename",
    "Rename",
    permission=MANAGE,
    warning="The new name shows everywhere, in old games too. The old one still signs its owner in.",
    offered=lambda account: account.username,
    form=RenameForm,
    describe=_former_names,
)
def rename(staff: Account, account_id: str, reason: str, username: str) -> None:
    with _audited(staff, rename, account_id, reason) as account:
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


@staff_action(
    Account,
    "mark_as_bot",
    "Mark as a bot",
    permission=MANAGE,
    warning="It moves to the bots' leaderboards with its ratings, and the queue pairs it with bots alone.",
    offered=lambda account: account.username and account.kind == Kind.HUMAN,
)
def mark_as_bot(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, mark_as_bot, account_id, reason) as account:
        if account.kind != Kind.HUMAN:
            raise Refused("wrong_phase", "Only a person's account can be marked as a bot.")
        _set_kind(account, Kind.BOT)


def was_marked_as_bot(account: Account) -> bool:
    marks = AuditEntry.objects.filter(account=account, deed=mark_as_bot.name)
    return account.kind == Kind.BOT and not account.deleted_at and marks.exists()


@staff_action(
    Account,
    "mark_as_human",
    "Mark as a person again",
    permission=MANAGE,
    warning="It returns to people's leaderboards and queue, with the ratings that it has now.",
    offered=was_marked_as_bot,
)
def mark_as_human(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, mark_as_human, account_id, reason) as account:
        if not was_marked_as_bot(account):
            raise Refused("wrong_phase", "This is only for an account that staff marked as a bot.")
        _set_kind(account, Kind.HUMAN)


@staff_action(
    Account,
    "delete_account",
    "Delete the account",
    permission=MANAGE,
    warning="It forfeits its live games, and loses its name, password, tokens and apps. It cannot be undone.",
    offered=lambda account: not account.deleted_at,
    on_own_account=False,
)
def delete(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, delete, account_id, reason) as account:
        erase(account)
    end_games_of(account_id)


@staff_action(
    Account,
    "set_roles",
    "Set staff roles",
    # Whoever held a permission for this could take all the others.
    permission=None,
    warning="An account with a role can sign in to this admin with its own password. With none, it cannot.",
    offered=lambda account: account.username and not account.is_superuser,
    form=RolesForm,
    on_own_account=False,
)
def set_roles(staff: Account, account_id: str, reason: str, roles: Iterable[Group]) -> None:
    """An account is staff while it has a role."""
    roles = list(roles)
    detail = ", ".join(role.name for role in roles) or "None"
    with _audited(staff, set_roles, account_id, reason, detail) as account:
        _require_registered(account)
        if account.is_superuser:
            raise Refused("wrong_phase", "A superuser has every permission, whatever their roles.")
        account.groups.set(roles)
        account.is_staff = bool(roles)
        account.save(update_fields=["is_staff"])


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
    AuditEntry.objects.create(at=database_time(), deed=RESET_FACTOR, account=account, reason=reason)
    return True


@transaction.atomic
def take_back_by_command(account_id: str) -> None:
    """For an account whose password `changepassword` has just set."""
    account = lock_accounts([account_id])[account_id]
    take_back(account, account.password)
    reason = "By `changepassword`."
    AuditEntry.objects.create(at=database_time(), deed=set_password.name, account=account, reason=reason)


def change_own_password(staff: Account, password: str) -> Account:
    """For someone who has just given their old one."""
    hashed = make_password(password)
    with transaction.atomic():
        account = lock_active(staff.id)
        replace_password(account, hashed)
        AuditEntry.objects.create(
            at=database_time(), staff=staff, deed=set_password.name, account=staff, reason="Their own."
        )
    return account


def _require_registered(account: Account) -> None:
    if account.kind == Kind.GUEST:
        raise Refused("wrong_phase", "A guest has no name to sign in with.")
