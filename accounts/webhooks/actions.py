"""Adding, testing and deleting an account's webhooks."""

import secrets
from base64 import b64encode

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.actions import lock_active, require_own
from accounts.models import Delivery, Token, Webhook
from accounts.webhooks.calling import SECRET_PREFIX
from core.addresses import address_key, current_address
from core.api.callers import Caller, Scope
from core.problems import Problem
from core.rate_limits import charge
from core.sql import database_time

MAX_WEBHOOKS = 10
# A password alone never shows or removes a staff token's.
NOT_FOR_STAFF = Q(token__staff_permissions__isnull=True)


def webhooks_of(caller: Caller) -> QuerySet[Webhook]:
    """An address may hold a secret, so a token without the `account` scope sees only those that it made."""
    hooks = Webhook.objects.filter(account=caller.account_id)
    return hooks.filter(NOT_FOR_STAFF) if caller.may(Scope.ACCOUNT) else hooks.filter(token=caller.token_id)


def one_of(caller: Caller, webhook_id: str) -> Webhook:
    hook = webhooks_of(caller).filter(id=webhook_id).first()
    if hook is None:
        raise Problem("not_found", "You have no webhook with that id. `GET /webhooks` lists yours.")
    return hook


@transaction.atomic
def add(caller: Caller, url: str, events: list[str] | None = None) -> Webhook:
    account = lock_active(caller.account_id)
    require_own(account)
    if not Token.objects.select_for_update(no_key=True).filter(id=caller.token_id).exists():
        raise Problem("not_authenticated", "This token has just been revoked.")
    if Webhook.objects.filter(account=account).count() >= MAX_WEBHOOKS:
        raise Problem("too_many_webhooks", f"You have {MAX_WEBHOOKS} webhooks. Delete one first.")
    charge("webhook_changes", account.id)
    secret = SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()
    return Webhook.objects.create(
        account=account,
        token_id=caller.token_id,
        url=url,
        made_from=address_key(current_address.get()),
        events=events and sorted(set(events)),
        secret=secret,
    )


def send_test(hook: Webhook) -> Delivery:
    charge("webhook_changes", hook.account_id)
    now = database_time()
    return Delivery.objects.create(webhook=hook, type="webhook_test", created_at=now, due_at=now)
