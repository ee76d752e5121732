"""Making and revoking staff tokens. No token can do either."""

import secrets
from datetime import timedelta
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import PermissionDenied
from django.db import transaction

from accounts.actions import lock_accounts, lock_active, revoke
from accounts.models import Account, Token
from core.ids import digest
from core.sql import database_time
from games.engine.state import Refused
from games.models import AuditEntry
from games.staff.authority import require_permission
from games.staff.declaring import ANY_STAFF, StaffAction, staff_action
from games.staff.forms import LineField, ReasonForm
from games.staff.tokens import grantable, staff_tokens, with_what_they_need

USUAL_DAYS, MOST_DAYS = 30, 366


class NewToken(NamedTuple):
    token: Token
    secret: str


class TokenForm(ReasonForm):
    """Its subject is the token's owner."""

    name = LineField(max_length=100, help_text="What it is for. The audit log shows this for good.")
    days = forms.IntegerField(
        min_value=1, max_value=MOST_DAYS, initial=USUAL_DAYS, help_text="How long until it expires."
    )
    permissions = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, help_text="It can also see whatever these act on."
    )

    def __init__(self, subject: Account, data: Any = None) -> None:
        super().__init__(subject, data)
        self.offer("permissions", list(grantable(subject).items()))


@staff_action(
    Token,
    "make_token",
    "Make a staff token",
    permission=ANY_STAFF,
    warning="Whoever has the token can do these things in your name, with no second factor.",
    form=TokenForm,
    in_api=False,
    creates=True,
)
@transaction.atomic
def make_token(
    staff: Account, no_id: None, reason: str, name: str, days: int, permissions: list[str]
) -> NewToken:
    owner, now = lock_active(staff.id), database_time()
    require_permission(owner, make_token)
    if not grantable(owner).keys() >= set(permissions):
        raise PermissionDenied("A token can have only permissions that you have.")
    secret = "sb_staff_" + secrets.token_urlsafe(32)
    token = Token.objects.create(
        account=owner,
        secret_hash=digest(secret),
        name=name,
        scopes=[],
        staff_permissions=with_what_they_need(owner, permissions),
        created_at=now,
        expires_at=now + timedelta(days=days),
    )
    _record(staff, make_token, token, reason)
    return NewToken(token, secret)


def require_over_token(staff: Account, action: StaffAction, token: Token) -> None:
    require_permission(staff, action)
    if token.account_id != staff.id and not staff.is_superuser:
        raise PermissionDenied("Only a superuser can revoke another's token.")


@staff_action(
    Token,
    "revoke_token",
    "Revoke the token",
    permission=ANY_STAFF,
    warning="It stops working at once, and its webhooks go.",
    in_bulk=True,
    in_api=False,
)
@transaction.atomic
def revoke_token(staff: Account, token_id: str, reason: str) -> None:
    found = staff_tokens().filter(id=token_id)
    lock_accounts(found.values_list("account", flat=True))
    token = found.first()
    if token is None:
        raise Refused("wrong_phase", "This token has already been revoked.")
    require_over_token(staff, revoke_token, token)
    revoke(token.account_id, found)
    _record(staff, revoke_token, token, reason)


def _record(staff: Account, action: StaffAction, token: Token, reason: str) -> None:
    permissions = ", ".join(each.partition(".")[2] for each in token.staff_permissions or ())
    AuditEntry.objects.create(
        at=database_time(),
        staff=staff,
        deed=action.name,
        account_id=token.account_id,
        detail=f"“{token.name}” ({token.id}): {permissions}",
        reason=reason,
    )
