"""Staff's actions on one account."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import Q

from accounts.actions import lock_accounts, lock_active, revoke
from accounts.models import Account, Kind
from core.sql import database_time
from core.wakeups import access_topic, wake
from games.engine.state import Refused
from games.models import AuditEntry, StaffAction
from games.play import finish
from games.play.evictions import end_games_of, evict
from games.ratings.actions import relist
from games.staff.actions import games as game_actions
from games.staff.authority import require_over_account
from games.staff.queries import rated_games

# So that a bot's thousands of games do not outlast the request.
ANNULLED_AT_ONCE = 500


class Annulled(NamedTuple):
    """`own` games are those that the member of staff played in, and so must leave to another."""

    games: int
    remaining: int
    own: int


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
        evict(account)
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


def revoke_tokens(staff: Account, account_id: str, reason: str) -> None:
    with _audited(staff, StaffAction.REVOKE_TOKENS, account_id, reason):
        revoke(account_id)


def set_password(staff: Account, account_id: str, reason: str, password: str) -> None:
    hashed = make_password(password)
    with _audited(staff, StaffAction.SET_PASSWORD, account_id, reason) as account:
        _require_registered(account)
        _replace_password(account, hashed)


def change_own_password(staff: Account, password: str) -> Account:
    """For someone who has just given their old one."""
    hashed = make_password(password)
    with transaction.atomic():
        account = lock_active(staff.id)
        _replace_password(account, hashed)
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


def annul_all(staff: Account, account_id: str, reason: str) -> Annulled:
    """A transaction and an entry for each game, since a game must be locked before its accounts."""
    require_over_account(staff, StaffAction.ANNUL_ALL, Account.objects.get(id=account_id))
    rated = rated_games(account_id)
    if not rated.exists():
        raise Refused("wrong_phase", "This account has no rated game to annul.")
    theirs = rated if staff.is_superuser else rated.exclude(Q(seat0=staff) | Q(seat1=staff))
    annulled = 0
    for game_id in theirs.values_list("id", flat=True)[:ANNULLED_AT_ONCE]:
        # Someone else may have annulled it since the list was read.
        with suppress(Refused):
            with game_actions.audited(
                staff, StaffAction.ANNUL_ALL, game_id, reason, account_id=account_id
            ) as game:
                finish.annul(game)
            annulled += 1
    remaining = theirs.count()
    return Annulled(annulled, remaining, rated.count() - remaining)


def _require_registered(account: Account) -> None:
    if account.kind == Kind.GUEST:
        raise Refused("wrong_phase", "A guest has no name to sign in with.")


def _replace_password(account: Account, hashed: str) -> None:
    account.password = hashed
    account.save(update_fields=["password"])
    revoke(account.id)
