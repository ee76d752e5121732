"""Making the deliveries that are due. Any number of workers may, and each may die at any point."""

import logging
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Literal

import orjson
from django.db import transaction
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Now

from accounts.models import Delivery, Webhook
from accounts.notifications import account_event
from accounts.webhooks.calling import Call, Outcome, make_call
from core.api.logs import numbered_event
from core.shapes import Event, Stamped, stamp
from core.sql import database_time

# A webhook has one call at a time. Those that are failing get half of these, so the rest never wait for them.
CALLS_AT_ONCE = 200
# If the worker dies in a call, another makes it again after this long.
LEASE = timedelta(seconds=10)
FIRST_RETRY = timedelta(seconds=2)
LONGEST_PAUSE = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(days=3)
# A failing webhook rests between calls, however many deliveries it has waiting.
REST_FOR_EACH_FAILURE = timedelta(seconds=0.1)
LONGEST_REST = timedelta(minutes=1)

logger = logging.getLogger(__name__)


class WebhookTest(Stamped):
    """It is in no log, so its `id` is 0."""

    type: Literal["webhook_test"]
    webhook: str


class Courier:
    """Only the thread that calls `step` uses the database. Each call waits on a thread of its own."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(CALLS_AT_ONCE, "webhooks")
        self.calls: dict[Future[Outcome], Delivery] = {}

    def step(self, seconds: float) -> bool:
        """Start what is due, and note the calls that end within this time. False if none is under way."""
        failing = sum(bool(delivery.webhook.failures) for delivery in self.calls.values())
        busy = [delivery.webhook_id for delivery in self.calls.values()]
        for delivery in _claim(CALLS_AT_ONCE - len(busy), CALLS_AT_ONCE // 2 - failing, busy):
            if event := _event_of(delivery):
                hook = delivery.webhook
                call = Call(hook.url, hook.secret, message_id(delivery), orjson.dumps(event))
                self.calls[self._threads.submit(_call_safely, call)] = delivery
            else:
                Delivery.objects.filter(id=delivery.id).update(due_at=None, error="The event is too old.")
        if not self.calls:
            return False
        for ended in wait(self.calls, seconds, FIRST_COMPLETED).done:
            _note(self.calls.pop(ended), ended.result())
        return True


def message_id(delivery: Delivery) -> str:
    return f"msg_{delivery.webhook_id}_{delivery.id}"


@transaction.atomic
def _claim(room: int, room_for_failing: int, busy: list[str]) -> list[Delivery]:
    """The first that is due of each webhook. Those that were called longest ago come first."""
    first = Delivery.objects.filter(webhook=OuterRef("id"), due_at__lte=Now()).order_by("due_at", "id")
    unexpired = Q(token__expires_at=None) | Q(token__expires_at__gt=Now())
    hooks = (
        Webhook.objects.filter(unexpired, rests_until__lte=Now(), token__paused=False)
        .filter(account__suspended_at=None)
        .exclude(id__in=busy)
        .annotate(delivery=Subquery(first.values("id")[:1]))
        .filter(delivery__isnull=False)
        .order_by("rests_until")
        .select_for_update(of=["self"], no_key=True, skip_locked=True)
        .values_list("id", "delivery")
    )
    chosen = dict(hooks.filter(failures=0)[:room])
    chosen |= hooks.filter(failures__gt=0)[: max(min(room - len(chosen), room_for_failing), 0)]
    Webhook.objects.filter(id__in=chosen).update(rests_until=Now() + LEASE)
    return list(Delivery.objects.filter(id__in=chosen.values()).select_related("webhook"))


def _event_of(delivery: Delivery) -> Event | None:
    if delivery.event is not None:
        return account_event(delivery.webhook.account_id, delivery.event)
    test = WebhookTest(type="webhook_test", at=stamp(delivery.created_at), webhook=delivery.webhook_id)
    return numbered_event(0, test)


def _call_safely(call: Call) -> Outcome:
    try:
        return make_call(call)
    except Exception:
        logger.exception("The call for delivery %s failed", call.message_id)
        return Outcome(None, "The call could not be made.")


@transaction.atomic
def _note(delivery: Delivery, outcome: Outcome) -> None:
    hook = Webhook.objects.select_for_update(no_key=True).filter(id=delivery.webhook_id).first()
    if hook is None:
        return
    now, is_test = database_time(), delivery.event is None
    Delivery.objects.filter(id=delivery.id).update(
        attempts=F("attempts") + 1,
        delivered=outcome.error is None,
        due_at=None if outcome.error is None or is_test else _retry_time(delivery, now),
        **outcome._asdict(),
    )
    if outcome.error is None:
        if hook.failures > 1:
            hook.deliveries.filter(due_at__gt=now).update(due_at=now)  # It is back, so nothing need wait.
        hook.failures, hook.failing_since, hook.disabled_reason = 0, None, None
    else:
        hook.failures, hook.failing_since = hook.failures + 1, hook.failing_since or now
        if outcome.response_status == HTTPStatus.GONE:
            _turn_off(hook, "It answered 410 Gone.")
        elif hook.failing_since < now - GIVE_UP_AFTER:
            _turn_off(hook, f"Every call failed for {GIVE_UP_AFTER.days} days. {outcome.error}")
    hook.rests_until = now + min(hook.failures * REST_FOR_EACH_FAILURE, LONGEST_REST)
    hook.save()


def _retry_time(delivery: Delivery, now: datetime) -> datetime | None:
    # A little longer than a webhook may fail for, so that one delivery is enough to find that it is dead.
    if delivery.created_at < now - GIVE_UP_AFTER - 2 * LONGEST_PAUSE:
        return None
    pause: timedelta = FIRST_RETRY * 2 ** min(delivery.attempts, 20)
    return now + min(pause, LONGEST_PAUSE)


def _turn_off(hook: Webhook, reason: str) -> None:
    hook.disabled_reason = reason
    hook.deliveries.filter(due_at__isnull=False).update(due_at=None)
