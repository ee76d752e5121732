"""What 5,000 open streams cost one web process: `python -m tests.bench.streams`."""

from contextlib import ExitStack

import psutil
import uvloop
from django.db import connection

from tests.bench.rig import service
from tests.support.players import ok, placing
from tests.support.sockets import open_stream, read_until
from tools.bench import load

STREAMS = 5000
GAMES = 250


def connections():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'")
        return cursor.fetchone()[0]


def play(running, games):
    report = uvloop.run(load.run(running.url, load.Plan(games, shots=1000), None))
    return {key: report[key] for key in ("games", "shots_per_second", "median_ms", "p99_ms", "errors")}


def main():
    with service(PLACE_SECONDS=3600) as (running, api), ExitStack() as streams:
        web = psutil.Process(running.pid("web"))
        tables = [
            (host, guest, placing(host, guest))
            for host, guest in ((api.guest(), api.guest()) for _ in range(GAMES))
        ]
        print("with no other stream:", play(running, 1), play(running, 16), connections(), "connections")

        before, readers = web.memory_info().rss, []
        for number in range(STREAMS):
            *players, game = tables[number % GAMES]
            reader = open_stream(running.port, f"/games/{game}/events", players[number // GAMES % 2].token)
            readers.append(streams.enter_context(reader))
            read_until(reader, b"placing_started")
        print(f"{(web.memory_info().rss - before) / STREAMS / 1000:.1f} KB a stream")
        print(f"with {STREAMS}:", play(running, 1), play(running, 16), connections(), "connections")

        for host, _, game in tables:
            ok(host.act(game, "ready"))
        for reader in readers:
            read_until(reader, b"player_ready")
        print("every stream then got its next event")


if __name__ == "__main__":
    main()
