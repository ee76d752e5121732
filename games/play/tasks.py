from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from core.background import Queue, periodic
from core.jobs import job
from core.old_rows import old_rows
from games.models import Outage
from games.play import clock, computer, jobs, packing

# Longer than any slow game waits.
OUTAGES_ARE_KEPT = timedelta(days=30)


@periodic("games.sweep", every=0.25, when=clock.waiting_for_a_sweep)
def sweep() -> None:
    clock.sweep()


@job(jobs.COMPUTER_SHOT, queue=Queue.COMPUTER)
def computer_shot(game_id: str, number: int) -> None:
    computer.take_shot(game_id, number)


@periodic("games.pack_logs", every=3, queue=Queue.UPKEEP, when=lambda: [packing.endings()])
def pack_logs() -> None:
    packing.pack_ended_games()


@old_rows("games.play.clear_old_rows")
def clear_old_rows(now: datetime) -> Iterator[QuerySet[Any]]:
    yield Outage.objects.filter(ended_at__lt=now - OUTAGES_ARE_KEPT)
