"""Making the deliveries that are due. Any number of workers may, and each may die at any point."""

import logging
import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import timedelta
from typing import Annotated, Any, Literal, NotRequired

import orjson
from django.conf import settings
from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Now

from accounts.models import Delivery, Webhook
from accounts.notifications import account_event
from accounts.webhooks.calling import Call, Outcome, make_call
from accounts.webhooks.outcomes import note_outcome
from core.api.logs import numbered_event
from core.shapes import Event, Stamped, stamp
from core.turns import Asker, Turns

# A webhook has one call at a time. The second half of these is kept for addresses with no call under way.
CALLS_AT_ONCE = 200
CALLS_AN_ADDRESS = 20
CALLS_AN_ACCOUNT = 5
# If the worker dies in a call, another makes it again after this long. A worker that lives renews it.
LEASE = timedelta(seconds=10)
RENEW_EVERY = 3

logger = logging.getLogger(__name__)


class WebhookTest(Stamped):
    """A test of the webhook. It is in no log, so its `id` is 0."""

    type: Literal["webhook_test"]
    webhook: str
    text: NotRequired[Annotated[str, "Only for a staff token's, so that a chat shows it."]]


class Courier:
    """Only the thread that calls `step` uses the database. Each call waits on a thread of its own."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(CALLS_AT_ONCE, "webhooks")
        self.calls: dict[Future[Outcome], Delivery] = {}
        self._turns = Turns()
        self._renewed_at = time.monotonic()

    def step(self, seconds: float) -> bool:
        """Start what is due, and note the calls that end within this time. False if none is under way."""
        self._renew_leases()
        for delivery in _claim(self._choose()):
            if event := _event_of(delivery):
                hook = delivery.webhook
                call = Call(hook.url, hook.secret, message_id(delivery), orjson.dumps(event))
                self.calls[self._threads.submit(_call_safely, call)] = delivery
            else:
                Delivery.objects.filter(id=delivery.id).update(due_at=None, error="The event is too old.")
        if not self.calls:
            return False
        for ended in wait(self.calls, seconds, FIRST_COMPLETED).done:
            note_outcome(self.calls.pop(ended), ended.result())
        return True

    def _renew_leases(self) -> None:
        if time.monotonic() > self._renewed_at + RENEW_EVERY:
            busy = Webhook.objects.filter(id__in=[each.webhook_id for each in self.calls.values()])
            with transaction.atomic():
                free = list(
                    busy.select_for_update(no_key=True, skip_locked=True).values_list("id", flat=True)
                )
                Webhook.objects.filter(id__in=free).update(rests_until=Now() + LEASE)
            self._renewed_at = time.monotonic()

    def _choose(self) -> list[str]:
        """The webhooks to call now, in turns."""
        busy = [delivery.webhook for delivery in self.calls.values()]
        askers = [Asker(hook.made_from, hook.account_id) for hook in busy]
        under_way = Counter[Asker | str]([*askers, *(asker.place for asker in askers)])
        waiting = due_webhooks().exclude(id__in=[hook.id for hook in busy]).order_by("rests_until")
        rows = waiting.values_list("id", "made_from", "account")
        chosen: list[str] = []
        for hook_id, asker in self._turns.order((row[0], Asker(*row[1:])) for row in rows):
            if _has_room(len(busy) + len(chosen), under_way[asker.place], under_way[asker]):
                chosen.append(hook_id)
                under_way.update([asker, asker.place])
                self._turns.served(asker)
        return chosen


def message_id(delivery: Delivery) -> str:
    return f"msg_{delivery.webhook_id}_{delivery.id}"


def _has_room(calls: int, of_address: int, of_account: int) -> bool:
    if calls >= CALLS_AT_ONCE // 2:
        return calls < CALLS_AT_ONCE and not (of_address and settings.RATE_LIMITS)
    return not settings.RATE_LIMITS or (of_address < CALLS_AN_ADDRESS and of_account < CALLS_AN_ACCOUNT)


def due_webhooks() -> QuerySet[Any]:
    """The webhooks that can be called, each with its first `delivery` that is due."""
    first = Delivery.objects.filter(webhook=OuterRef("id"), due_at__lte=Now()).order_by("due_at", "id")
    first = first.filter(Q(event=None) | Q(webhook__not_before=None) | Q(webhook__not_before__lte=Now()))
    unexpired = Q(token__expires_at=None) | Q(token__expires_at__gt=Now())
    return (
        Webhook.objects.filter(unexpired, rests_until__lte=Now(), token__paused=False)
        .filter(account__suspended_at=None)
        .annotate(delivery=Subquery(first.values("id")[:1]))
        .filter(delivery__isnull=False)
    )


def _claim(hook_ids: list[str]) -> list[Delivery]:
    """A delivery for each of these webhooks that no other worker has just taken."""
    if not hook_ids:
        return []
    with transaction.atomic():
        free = (
            due_webhooks()
            .filter(id__in=hook_ids)
            .select_for_update(of=["self"], no_key=True, skip_locked=True)
        )
        claimed = dict(free.values_list("id", "delivery"))
        Webhook.objects.filter(id__in=claimed).update(rests_until=Now() + LEASE)
        return list(Delivery.objects.filter(id__in=claimed.values()).select_related("webhook__token"))


def _event_of(delivery: Delivery) -> Event | None:
    if delivery.data:
        return numbered_event(0, delivery.data)
    if delivery.event is not None:
        return account_event(delivery.webhook.account_id, delivery.event)
    test = WebhookTest(type="webhook_test", at=stamp(delivery.created_at), webhook=delivery.webhook_id)
    if delivery.webhook.token.staff_permissions is not None:
        test["text"] = "Sea Battle's staff webhook works."
    return numbered_event(0, test)


def _call_safely(call: Call) -> Outcome:
    try:
        return make_call(call)
    except Exception:
        logger.exception("The call for delivery %s failed", call.message_id)
        return Outcome(None, "The call could not be made.")
