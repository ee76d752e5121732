from typing import Any

from django.core.management.base import BaseCommand

from config.celery import app


class Command(BaseCommand):
    help = "Run Celery beat, which sends the periodic tasks. Two at once are harmless."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        # The default scheduler keeps a file in the working folder, and nothing here needs one.
        app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler"])
