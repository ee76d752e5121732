from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from cachetools import TTLCache, cached
from django.db.models import QuerySet

from core.background import Queue, periodic, sender
from core.old_rows import old_rows
from games.models import SubmittedForm
from games.staff import notices
from games.staff.actions.accounts import end_suspensions, suspensions_to_end
from games.staff.actions.arranging import arranged_games_to_start, start_arranged_games
from games.staff.fair_play import measuring

FORMS_ARE_KEPT = timedelta(hours=24)
LOOK_FOR_NEWS_EVERY = 5


@periodic("games.measure_fair_play", every=3, queue=Queue.UPKEEP, when=lambda: [measuring.unmeasured()])
def measure_fair_play() -> None:
    measuring.measure_new_games()


@periodic("games.staff.keep_dates", every=2, when=lambda: [suspensions_to_end(), arranged_games_to_start()])
def keep_dates() -> None:
    end_suspensions()
    start_arranged_games()


@cached(TTLCache(1, LOOK_FOR_NEWS_EVERY))
def _look_for_news() -> None:
    notices.queue_notices()


@sender("webhooks", rest=LOOK_FOR_NEWS_EVERY)
def look_for_news() -> bool:
    """Not a periodic task, since games become overdue just when those stop."""
    _look_for_news()
    return False


@old_rows("games.staff.clear_old_rows")
def clear_old_rows(now: datetime) -> Iterator[QuerySet[Any]]:
    yield SubmittedForm.objects.filter(created_at__lt=now - FORMS_ARE_KEPT)
