"""The web process's memory while it exports 10,000 records: `python -m tests.bench.export`."""

import time

import psutil

from tests.bench.rig import service

# isort: split
from games.models import Game, Seat
from tests.bench.population import populate

RECORDS = 10_000


def main():
    with service() as (running, api):
        populate(int(RECORDS * 1.3))
        player = api.account()
        games = Game.objects.filter(visibility="public", ended_at__isnull=False).only("created_at")[:RECORDS]
        Seat.objects.bulk_create(
            Seat(game=game, account_id=player.account["id"], created_at=game.created_at, live=False)
            for game in games
        )
        web, started, size = psutil.Process(running.pid("web")), time.monotonic(), 0
        print(f"before: {web.memory_info().rss / 1e6:.0f} MB")
        with api.http.stream("GET", f"/api/v1/players/{player.username}/records") as response:
            for number, line in enumerate(response.iter_lines(), 1):
                size += len(line)
                if number in (100, 1000, 5000, RECORDS):
                    print(f"{number} records, {size / 1e6:.0f} MB sent: {web.memory_info().rss / 1e6:.0f} MB")
        print(f"{time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
