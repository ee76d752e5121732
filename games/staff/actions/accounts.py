"""Staff's actions on one account."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated, Literal

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.template.defaultfilters import pluralize
from oauth2_provider.models import Application

from accounts import second_factor
from accounts.actions import (
    end_sessions,
    lock_accounts,
    lock_active,
    lock_free_accounts,
    replace_password,
    revoke,
    take_back,
)
from accounts.models import Account, FormerName, Kind, Suspension, Token
from accounts.notifications import ACCOUNT_EVENTS, notify
from accounts.oauth import standing
from accounts.usernames import save_with_name
from core.problems import Problem
from core.shapes import Stamped, open_enum, stamp
from core.sql import database_time
from core.wakeups import access_topic, wake
from games.engine.state import Refused
from games.models import AuditEntry, Seat, Ticket
from games.play.closed_accounts import end_games_of, take_out_of_play
from games.players.your_data import erase
from games.ratings.actions import relist
from games.staff import names
from games.staff.authority import IN_PLAY, require_over_account
from games.staff.declaring import RESET_FACTOR, StaffAction, staff_action
from games.staff.forms import PasswordForm, RenameForm, RolesForm, SuspendForm
from games.staff.tokens import revoke_beyond_role

SUSPEND, MANAGE = "games.suspend_account", "games.manage_accounts"
# The timers share its worker.
SECONDS_A_PASS = 0.2


@ACCOUNT_EVENTS
class AccountChanged(Stamped):
    """Staff have changed your account. `GET /me` has it as it is now."""

    type: Literal["account_changed"]
    field: Annotated[str, open_enum(["username", "kind"])]


@contextmanager
def audited(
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


def _games_lost(account: Account) -> str:
    games = Seat.objects.filter(account=account, live=True, game__status__in=IN_PLAY).count()
    return f"It loses {games} live game{pluralize(games)}" if games else "It has no live game to lose"


@staff_action(
    Account,
    "suspend",
    "Suspend",
    permission=SUSPEND,
    warning="The account loses its live games, leaves the leaderboards, and is shut out until the date, or "
    "until it is restored.",
    offered=lambda account: account.is_active,
    form=SuspendForm,
    effect=lambda account: f"{_games_lost(account)}, and is shut out.",
    in_bulk=True,
    on_own_account=False,
)
def suspend(
    staff: Account, account_id: str, reason: str, until: datetime | None = None, note: str = ""
) -> None:
    detail = f"Until {names.moment(until)} UTC" if until else ""
    with audited(staff, suspend, account_id, reason, detail) as account:
        if account.suspended_at:
            raise Refused("wrong_phase", "This account is already suspended. Restore it first.")
        account.suspended_at = database_time()
        account.save(update_fields=["suspended_at"])
        if until or note:
            Suspension.objects.create(account=account, until=until, note=note)
        take_out_of_play(account)
        standing.refresh(Application.objects.filter(user=account))
        _end_games_afterwards(account_id)
    # Last, because it closes the player's streams, which have each `game_ended` to carry first.
    wake(access_topic(account_id))


def _end_games_afterwards(account_id: str) -> None:
    """Games are locked before accounts. If this fails, the sweep does it."""
    transaction.on_commit(lambda: end_games_of(account_id), robust=True)


@staff_action(
    Account,
    "restore",
    "Restore",
    permission=SUSPEND,
    warning="Its tokens work again, and it returns to the leaderboards. The games that it lost stay lost.",
    offered=lambda account: account.suspended_at and not account.deleted_at,
    in_bulk=True,
)
def restore(staff: Account, account_id: str, reason: str) -> None:
    with audited(staff, restore, account_id, reason) as account:
        if not account.suspended_at:
            raise Refused("wrong_phase", "This account is not suspended.")
        _restore(account)


def _restore(account: Account) -> None:
    account.suspended_at = None
    account.save(update_fields=["suspended_at"])
    Suspension.objects.filter(account=account).delete()
    relist(account)
    standing.refresh(Application.objects.filter(user=account))


def suspensions_to_end() -> QuerySet[Suspension]:
    return Suspension.objects.filter(until__lte=Now())


def end_suspensions() -> None:
    """Any number of passes may run at once."""
    over = suspensions_to_end()
    stop = time.monotonic() + SECONDS_A_PASS
    for account_id in over.values_list("account", flat=True):
        with transaction.atomic():
            account = lock_free_accounts([account_id]).get(account_id)
            if account and over.filter(account=account).exists():
                _restore(account)
                reason = "The suspension ran out."
                AuditEntry.objects.create(
                    at=database_time(), deed=restore.name, account=account, reason=reason
                )
        if time.monotonic() > stop:
            return


@staff_action(
    Account,
    "revoke_tokens",
    "Revoke all tokens",
    permission="games.revoke_tokens",
    warning="Every client, app and page is signed out, and its streams close. A guest can never get back in.",
    offered=lambda account: not account.deleted_at,
    in_bulk=True,
)
def revoke_tokens(staff: Account, account_id: str, reason: str) -> None:
    with audited(staff, revoke_tokens, account_id, reason) as account:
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
    offered=lambda account: account.username and not account.managed_by_id,
    form=PasswordForm,
    on_own_account=False,
    shows_fleets=True,
)
def set_password(staff: Account, account_id: str, reason: str, password: str) -> None:
    hashed = make_password(password)
    with audited(staff, set_password, account_id, reason) as account:
        require_password_holder(account)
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
    with audited(staff, rename, account_id, reason) as account:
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
    in_bulk=True,
)
def mark_as_bot(staff: Account, account_id: str, reason: str) -> None:
    with audited(staff, mark_as_bot, account_id, reason) as account:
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
    in_bulk=True,
)
def mark_as_human(staff: Account, account_id: str, reason: str) -> None:
    with audited(staff, mark_as_human, account_id, reason) as account:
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
    effect=lambda account: f"{_games_lost(account)}, and is deleted for good.",
    in_bulk=True,
    on_own_account=False,
)
def delete(staff: Account, account_id: str, reason: str) -> None:
    with audited(staff, delete, account_id, reason) as account:
        erase(account)
        _end_games_afterwards(account_id)


@staff_action(
    Account,
    "set_roles",
    "Set staff roles",
    # Whoever held a permission for this could take all the others.
    permission=None,
    warning="An account with a role can sign in to this admin with its own password. With none, it cannot.",
    offered=lambda account: account.username and not (account.is_superuser or account.managed_by_id),
    form=RolesForm,
    in_api=False,
    on_own_account=False,
)
def set_roles(staff: Account, account_id: str, reason: str, roles: Iterable[Group]) -> None:
    """An account is staff while it has a role."""
    roles = list(roles)
    detail = ", ".join(role.name for role in roles) or "None"
    with audited(staff, set_roles, account_id, reason, detail) as account:
        require_password_holder(account)
        if account.is_superuser:
            raise Refused("wrong_phase", "A superuser has every permission, whatever their roles.")
        if roles and not account.has_usable_password():
            # Whoever added it has its link, and could take the role.
            raise Refused("wrong_phase", "Its owner must set a password first.")
        account.groups.set(roles)
        account.is_staff = bool(roles)
        account.save(update_fields=["is_staff"])
        revoke_beyond_role(account.id)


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
    revoke(account_id, Token.objects.filter(staff_permissions__isnull=False))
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


def require_password_holder(account: Account) -> None:
    _require_registered(account)
    if account.managed_by_id:
        raise Refused(
            "wrong_phase",
            "A club manages this account, so it has no password and no role. Its leader can make a new card.",
        )
