from typing import Any

from django.core.management.base import BaseCommand

from games.api.asyncapi import document


class Command(BaseCommand):
    help = "Print the AsyncAPI document of the WebSocket."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(document().decode(), ending="")
