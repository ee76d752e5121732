import gc
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from config.web import Server, listen
from games.streams.router import Router


class Command(BaseCommand):
    help = "Run one web process."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        try:
            listening = listen(host, port)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host} port {port}: {error}") from None
        get_resolver().url_patterns  # noqa: B018  (loads every view now, not in the first request)
        server = Server(Router(get_wsgi_application()))
        # What is loaded by now stays for good, and a collection that walks it all holds up every request.
        gc.freeze()
        server.run([listening])
