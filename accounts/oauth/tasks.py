from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from oauth2_provider.models import Grant

from core.old_rows import old_rows


@old_rows("accounts.oauth.clear_old_rows")
def clear_old_rows(now: datetime) -> Iterator[QuerySet[Any]]:
    yield Grant.objects.filter(expires__lt=now)
