from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from django.db.models import QuerySet

from accounts.models import Delivery
from accounts.webhooks.delivery import Courier, due_webhooks
from core.background import sender
from core.old_rows import old_rows

DELIVERIES_ARE_KEPT = timedelta(days=7)
LOOK_EVERY = 0.5

_courier = cache(Courier)


@sender("webhooks", rest=LOOK_EVERY, when=lambda: [due_webhooks()])
def call_webhooks() -> bool:
    return _courier().step(LOOK_EVERY)


@old_rows("accounts.webhooks.clear_old_rows")
def clear_old_rows(now: datetime) -> Iterator[QuerySet[Any]]:
    yield Delivery.objects.filter(created_at__lt=now - DELIVERIES_ARE_KEPT)
