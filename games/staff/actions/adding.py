"""Adding an account. Staff never know its password: its owner sets that, by a link."""

from typing import NamedTuple

from django.db import transaction

from accounts.models import Account
from accounts.usernames import save_with_name
from core.problems import Problem
from core.sql import database_time
from games.engine.state import Refused
from games.models import AuditEntry
from games.staff.actions.accounts import audited
from games.staff.authority import require_permission
from games.staff.declaring import staff_action
from games.staff.forms import AddAccountForm

ADD_ACCOUNTS = "games.add_accounts"


class AwaitsPassword(NamedTuple):
    """`accounts.first_password` has its link."""

    account: Account


@staff_action(
    Account,
    "add_account",
    "Add an account",
    permission=ADD_ACCOUNTS,
    warning="The account is made even if sign-ups are closed. You get a link for its owner, who sets the "
    "password with it. The link works once, for 7 days.",
    form=AddAccountForm,
    creates=True,
)
@transaction.atomic
def add_account(staff: Account, no_id: None, reason: str, username: str, kind: str) -> AwaitsPassword:
    require_permission(staff, add_account)
    account = Account(kind=kind)
    account.set_unusable_password()
    try:
        save_with_name(account, username)
    except Problem as taken:
        raise Refused(taken.code, taken.detail) from None
    AuditEntry.objects.create(
        at=database_time(), staff=staff, deed=add_account.name, account=account, detail=kind, reason=reason
    )
    return AwaitsPassword(account)


def awaits_password(account: Account) -> bool:
    added = AuditEntry.objects.filter(account=account, deed=add_account.name)
    return bool(account.username) and not account.has_usable_password() and added.exists()


@staff_action(
    Account,
    "password_link",
    "Make a new password link",
    permission=ADD_ACCOUNTS,
    warning="The earlier link stops working. The new one works once, for 7 days.",
    offered=awaits_password,
    on_own_account=False,
    shows_fleets=True,
)
def password_link(staff: Account, account_id: str, reason: str) -> AwaitsPassword:
    with audited(staff, password_link, account_id, reason) as account:
        if not awaits_password(account):
            raise Refused(
                "wrong_phase", "This is only for an account that staff added, and has no password yet."
            )
        account.set_unusable_password()
        account.save(update_fields=["password"])
    return AwaitsPassword(account)
