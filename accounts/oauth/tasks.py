from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from oauth2_provider.models import DeviceGrant, Grant

from core.old_rows import old_rows


@old_rows("accounts.oauth.clear_old_rows")
def clear_old_rows(now: datetime) -> Iterator[QuerySet[Any]]:
    yield Grant.objects.filter(expires__lt=now)
    # Until then, a device that is late is told that its code has expired.
    yield DeviceGrant.objects.filter(expires__lt=now - timedelta(hours=1))
