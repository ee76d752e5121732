"""What follows from a call: a retry, a rest, or turning the webhook off."""

import random
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Annotated, Literal

from django.db import transaction
from django.db.models import F

from accounts.actions import lock_accounts
from accounts.mail.alerts import alert
from accounts.models import Delivery, Purpose, Webhook
from accounts.notifications import ACCOUNT_EVENTS, notify
from accounts.webhooks.calling import Outcome
from core.shapes import Stamped, stamp
from core.sql import database_time

FIRST_RETRY = timedelta(seconds=2)
LONGEST_PAUSE = timedelta(hours=1)
# Each pause is shortened by up to this share, so that those which failed together come back apart.
JITTER = 0.25
LONGEST_RETRY_AFTER = timedelta(days=1)
GIVE_UP_AFTER = timedelta(days=3)
# Even for a delivery that is older, having waited through a suspension.
FEWEST_ATTEMPTS = 12
# While a delivery waits, no two calls are this far apart. After a longer quiet, failures are counted afresh.
QUIET = 2 * LONGEST_PAUSE
# A failing webhook rests between calls, however many deliveries it has waiting.
REST_FOR_EACH_FAILURE = timedelta(seconds=0.1)
LONGEST_REST = timedelta(minutes=1)


@ACCOUNT_EVENTS
class WebhookTurnedOff(Stamped):
    """A webhook of yours gets no more events. A test that arrives turns it on again."""

    type: Literal["webhook_turned_off"]
    webhook: Annotated[str, "The webhook's id."]
    reason: str


def note_outcome(delivery: Delivery, outcome: Outcome) -> None:
    # Two transactions, since telling the owner locks the account, and that comes before a webhook's lock.
    if reason := _store(delivery, outcome):
        turn_off(delivery.webhook, reason)


@transaction.atomic
def _store(delivery: Delivery, outcome: Outcome) -> str | None:
    """Gives the reason, if the webhook is to be turned off."""
    hook = Webhook.objects.select_for_update(no_key=True).filter(id=delivery.webhook_id).first()
    if hook is None:
        return None
    now = database_time()
    if outcome.error is None:
        _note_success(hook, now)
    else:
        _note_failure(hook, outcome, now)
    hook.rests_until = now + min(hook.failures * REST_FOR_EACH_FAILURE, LONGEST_REST)
    hook.save()
    retry_at = _retry_time(delivery, now) if outcome.error and delivery.event is not None else None
    Delivery.objects.filter(id=delivery.id).update(
        attempts=F("attempts") + 1,
        delivered=outcome.error is None,
        due_at=retry_at and max(retry_at, hook.not_before or now),
        response_status=outcome.response_status,
        error=outcome.error,
    )
    if outcome.response_status == HTTPStatus.GONE:
        return "It answered 410 Gone."
    if hook.failing_since and hook.failing_since < now - GIVE_UP_AFTER:
        return f"Every call failed for {GIVE_UP_AFTER.days} days. {outcome.error}"
    return None


def _note_success(hook: Webhook, now: datetime) -> None:
    if hook.failures > 1 or hook.not_before:
        hook.deliveries.filter(due_at__gt=now).update(due_at=now)  # It is back, so nothing need wait.
    hook.failures = 0
    hook.failing_since = hook.failed_at = hook.not_before = hook.disabled_reason = None


def _note_failure(hook: Webhook, outcome: Outcome, now: datetime) -> None:
    free_since = max(filter(None, [hook.failed_at, hook.not_before]), default=None)
    if free_since is None or free_since < now - QUIET:
        hook.failures, hook.failing_since = 0, now
    hook.failures, hook.failed_at = hook.failures + 1, now
    if outcome.retry_after:
        hook.not_before = now + timedelta(
            seconds=min(outcome.retry_after, LONGEST_RETRY_AFTER.total_seconds())
        )


def _retry_time(delivery: Delivery, now: datetime) -> datetime | None:
    # A little longer than a webhook may fail for, so that one delivery is enough to find that it is dead.
    if delivery.created_at < now - GIVE_UP_AFTER - QUIET and delivery.attempts >= FEWEST_ATTEMPTS:
        return None
    pause: timedelta = FIRST_RETRY * 2 ** min(delivery.attempts, 20)
    return now + min(pause, LONGEST_PAUSE) * random.uniform(1 - JITTER, 1)


@transaction.atomic
def turn_off(hook: Webhook, reason: str) -> None:
    lock_accounts([hook.account_id])
    if Webhook.objects.filter(id=hook.id, disabled_reason=None).update(disabled_reason=reason):
        hook.deliveries.filter(due_at__isnull=False).update(due_at=None)
        at = stamp(database_time())
        notify(
            [hook.account_id],
            WebhookTurnedOff(type="webhook_turned_off", at=at, webhook=hook.id, reason=reason),
        )
        alert(hook.account_id, Purpose.WEBHOOK_OFF)
