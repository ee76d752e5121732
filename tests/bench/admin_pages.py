"""The admin's pages on a full database: their queries, and the time from request to rendered page.

python -m tests.bench.admin_pages --sizes 10000 100000

It fails if a page's median is over half a second, or if its number of queries changes with the size.
"""

import logging
import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from statistics import median
from time import perf_counter

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.support.throwaway import throwaway_services
from tools.serve.postgres import temporary_folder

MOST_MS = 500
PAGE = 50

# One entry for every ten games: far more than staff would write.
_AUDIT = """
    INSERT INTO games_auditentry (at, staff_id, deed, game_id, account_id, detail, reason)
    SELECT created_at, %s, 'extend', id, seat0_id, 'By 60 s', 'Complaint ' || id
    FROM games_game ORDER BY id LIMIT %s - (SELECT count(*) FROM games_auditentry)
"""


def pages(size):
    """Each page by name, at its worst: the busiest player, the longest game, the last page of a list."""
    games = apps.get_model("games.Game").objects.order_by("-last_event")
    busiest = apps.get_model("accounts.Account").objects.get(username="sailor0").id
    ended, live = games.filter(ranked=True).first(), games.filter(status="firing").first()
    day = f"{ended.created_at:%Y-%m-%d}"
    import_module("games.records.analysis").work_out(_asked_for(ended))
    return {
        "front page": "/admin/",
        "games": "/admin/games/game/",
        "games, last page": f"/admin/games/game/?p={size // PAGE}",
        "games, by id": f"/admin/games/game/?q={ended.id}",
        "games, busiest player": "/admin/games/game/?q=sailor0",
        "games, two players": "/admin/games/game/?q=sailor0+sailor1",
        "games, three filters": "/admin/games/game/?status=finished&ruleset=ten_ship&ranked=yes",
        "games, one day": f"/admin/games/game/?from={day}&to={day}",
        "games, live": "/admin/games/game/?status=live",
        "games, overdue": "/admin/games/game/?status=overdue",
        "games, paused": "/admin/games/game/?status=paused",
        "live game": f"/admin/games/game/{live.id}/",
        "longest game, analysed": f"/admin/games/game/{ended.id}/",
        "confirmation": f"/admin/games/game/{live.id}/award/",
        "accounts": "/admin/accounts/account/",
        "accounts, last page": f"/admin/accounts/account/?p={size // PAGE}",
        "accounts, by part of a name": "/admin/accounts/account/?q=lor12",
        "busiest account": f"/admin/accounts/account/{busiest}/",
        "audit log": "/admin/games/auditentry/",
        "audit log, by reason": "/admin/games/auditentry/?q=complaint",
    }


def _asked_for(game):
    analyses = apps.get_model("games.Analysis").objects
    return analyses.get_or_create(game=game, defaults={"asked_at": game.ended_at})[0].game_id


def measure(client, path, repeats):
    """Enough repeats for Postgres to move on to a prepared statement's general plan."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        response = client.get(path)
        times.append((perf_counter() - start) * 1000)
        assert response.status_code == 200, (path, response.status_code)
    with CaptureQueriesContext(connection) as queries:
        client.get(path)
    return len(queries), median(times), max(times)


def run(sizes, repeats):
    call_command("migrate", verbosity=0)
    moderator = apps.get_model("accounts.Account").objects.create(username="moderator", is_staff=True)
    moderator.groups.add(apps.get_model("auth.Group").objects.get(name="Moderator"))
    client = Client()
    client.force_login(moderator, backend=settings.AUTHENTICATION_BACKENDS[-1])
    counts, within = {}, True
    for size in sorted(sizes):
        start = perf_counter()
        import_module("tests.bench.population").populate(size)
        with connection.cursor() as cursor:
            cursor.execute(_AUDIT, [moderator.id, size // 10])
            cursor.execute("SELECT sum(last_event) FROM games_game")
            [events] = cursor.fetchone()
        # No sweep runs here, so the front page has overdue games to show.
        live = apps.get_model("games.Game").objects.filter(status="placing")
        live.update(due_at=F("created_at"))
        print(f"\n{size:,} games and accounts, {events:,} events, filled in {perf_counter() - start:.0f} s")
        print(f"{'page':30}{'queries':>8}{'median ms':>11}{'slowest':>9}")
        for name, path in pages(size).items():
            queries, typical, slowest = measure(client, path, repeats)
            print(f"{name:30}{queries:8}{typical:11.0f}{slowest:9.0f}", flush=True)
            within &= typical <= MOST_MS and counts.setdefault(name, queries) == queries
        print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return within


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    with throwaway_services() as services, temporary_folder() as folder:
        (folder / "static").mkdir()
        os.environ.update(
            DJANGO_SETTINGS_MODULE="config.settings",
            DATABASE_URL=services.database_url,
            REDIS_URL=services.redis_url,
            SECRET_KEY="for a benchmark",
            SEABATTLE_DATA=str(folder),
            SEABATTLE_RATE_LIMITS="off",
        )
        django.setup()
        logging.disable(logging.WARNING)
        return 0 if run(options.sizes, options.repeats) else 1


if __name__ == "__main__":
    sys.exit(main())
