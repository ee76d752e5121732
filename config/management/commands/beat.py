from typing import Any

from celery.beat import Scheduler
from django.core.management.base import BaseCommand

from config.celery import app


class CalmScheduler(Scheduler):
    """Unlike Celery's default, it keeps no file, and does not spin through the 10 ms before each task."""

    def adjust(self, n: float, drift: float = 0) -> float:
        return n


class Command(BaseCommand):
    help = "Run Celery beat, which sends the periodic tasks. Two at once are harmless."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        app.Beat(scheduler=f"{__name__}:CalmScheduler", quiet=True).run()
