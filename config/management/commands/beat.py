from typing import Any

from django.core.management.base import BaseCommand

from config.celery import app
from config.postgres.base import limit_waits


class Command(BaseCommand):
    help = "Run Celery beat, which sends the periodic tasks. Two at once are harmless."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        limit_waits()
        app.Beat(scheduler="config.beat:QuietScheduler", quiet=True).run()
