"""Staff tokens. One is a `Token` with permissions in place of scopes, so whatever revokes tokens ends it."""

from django.contrib.auth.models import Permission
from django.db.models import Q, QuerySet

from accounts.actions import revoke
from accounts.models import Account, Token
from games.models import AuditEntry, FairPlay
from games.staff.authority import permitted, to_view
from games.staff.declaring import ACTIONS


def staff_tokens() -> QuerySet[Token]:
    return Token.objects.filter(staff_permissions__isnull=False).select_related("account")


def grantable(staff: Account) -> dict[str, str]:
    """Those of their permissions that the API has a use for, each with what it allows."""
    in_api = [action for action in ACTIONS if action.in_api]
    used = {to_view(AuditEntry), to_view(FairPlay), *(to_view(action.on) for action in in_api)}
    used |= {action.permission for action in in_api if action.permission}
    known = Permission.objects.values_list("content_type__app_label", "codename", "name")
    named = {f"{app}.{codename}": name for app, codename, name in known.order_by("name")}
    return {
        each: "; ".join(dict.fromkeys(action.label for action in in_api if action.permission == each)) or name
        for each, name in named.items()
        if each in used and permitted(staff, each)
    }


def with_what_they_need(staff: Account, permissions: list[str]) -> list[str]:
    """As in the admin, whoever acts on something must be able to see it."""
    needed = {to_view(action.on) for action in ACTIONS if action.in_api and action.permission in permissions}
    return sorted({*permissions, *(each for each in needed if permitted(staff, each))})


def revoke_beyond_role(account_id: str) -> None:
    """For a locked account whose roles have changed. Getting a role back does not bring a token back."""
    owner = Account.objects.get(id=account_id)
    # Not `permitted`, by which a suspended account has none.
    held = Permission.objects.filter(Q(group__user=owner) | Q(user=owner))
    names = [f"{app}.{codename}" for app, codename in held.values_list("content_type__app_label", "codename")]
    revoke(account_id, staff_tokens().exclude(staff_permissions__contained_by=names * owner.is_staff))
