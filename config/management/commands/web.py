from typing import Any

from django.conf import settings
from django.core.cache import close_caches
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, reset_queries
from django.urls import get_resolver

from config.garbage import collect_garbage_calmly
from config.one_core import keep_to_one_core
from config.postgres.base import limit_waits
from config.web import Server, listen, make_router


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
        limit_waits()
        # From the code itself, so that an upgrade without `collectstatic` serves no stale script.
        settings.WHITENOISE_USE_FINDERS = True
        get_resolver().url_patterns  # noqa: B018  (loads every view now, not in the first request)
        server = Server(make_router())
        for signal in (request_started, request_finished):
            signal.disconnect(close_old_connections)  # `Threads` does that before any work.
        # Every request would run these, and we log no queries and have no cache.
        request_started.disconnect(reset_queries)
        request_finished.disconnect(close_caches)
        collect_garbage_calmly()
        if settings.ONE_CORE:
            keep_to_one_core()
        server.run([listening])
