from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from core.old_rows import old_rows
from core.rate_limits import LIMITS
from games.lobby.idempotency import KEYS_ARE_KEPT
from games.models import Challenge, IdempotencyKey


@old_rows("games.lobby.clear_old_rows")
def clear_old_rows(now: datetime) -> Iterator[QuerySet[Any]]:
    yield IdempotencyKey.objects.filter(created_at__lt=now - KEYS_ARE_KEPT)
    yield Challenge.objects.filter(created_at__lt=now - timedelta(seconds=LIMITS["challenges"].seconds))
