from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from core.background import Queue, periodic
from core.old_rows import old_rows
from games.models import SubmittedForm
from games.staff.fair_play import measuring

FORMS_ARE_KEPT = timedelta(hours=24)


@periodic("games.measure_fair_play", every=3, queue=Queue.UPKEEP)
def measure_fair_play() -> None:
    measuring.measure_new_games()


@old_rows("games.staff.clear_old_rows")
def clear_old_rows(now: datetime) -> Iterator[QuerySet[Any]]:
    yield SubmittedForm.objects.filter(created_at__lt=now - FORMS_ARE_KEPT)
