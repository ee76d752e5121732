"""10,000 stored games and accounts against 100,000, in turn: `python -m tests.bench.growth`."""

import time
from collections import defaultdict
from statistics import median

from django.db import connection

from tests.bench.rig import service, spread, use_database_of
from tests.support.fleets import OPEN_WATER
from tests.support.players import Player, firing, ok

# isort: split
from games.actions.clock import sweep
from tests.bench.population import populate, token_of

RUNS = 5
REPEATS = 80
# A page that is full at both sizes.
PAGE = {"limit": 15}


def timed(call):
    started = time.perf_counter()
    call()
    return (time.perf_counter() - started) * 1000


def deepest_page(api):
    """The last full page of the leaderboard."""
    pages = [ok(api.get("/leaderboard", provisional="true", limit=50))["next"]]
    while following := ok(api.get(pages[-1]))["next"]:
        pages.append(following)
    return pages[-2]


def measure(running, api, deepest):
    use_database_of(running)
    players, regular = (api.guest(), api.guest()), Player(api.http, token_of(1))
    game = firing(*players)
    shots = iter([(player, square) for square in OPEN_WATER for player in players])

    def shoot():
        player, square = next(shots)
        ok(player.fire(game, square))

    calls = {
        "a shot": shoot,
        "the sweep": sweep,
        "the lobby": lambda: ok(api.get("/games", status="waiting", **PAGE)),
        "my games": lambda: ok(regular.get("/me/games")),
        "the leaderboard's first page": lambda: ok(api.get("/leaderboard", provisional="true")),
        "its last full page": lambda: ok(api.get(deepest)),
    }
    return {name: median(timed(call) for _ in range(REPEATS)) for name, call in calls.items()}


def bytes_a_game():
    with connection.cursor() as cursor:
        cursor.execute("""
            SELECT (pg_total_relation_size('games_game') + pg_total_relation_size('games_seat')) / count(*),
                   pg_total_relation_size('games_event') / sum(last_event),
                   round(avg(last_event) FILTER (WHERE result ->> 'reason' = 'sunk'))
            FROM games_game
        """)
        print(
            "{} bytes a game, {} an event, and {} events in a game that is played out".format(
                *cursor.fetchone()
            )
        )


def main():
    day = {"PLACE_SECONDS": 86_400, "SHOT_SECONDS": 86_400}
    with service(**day) as small, service(**day) as large:
        sites = []
        for (running, api), size in ((small, 10_000), (large, 100_000)):
            api.http.event_hooks = {}  # Checking replies against the schema would be timed too.
            use_database_of(running)
            populate(size)
            sites.append((running, api, deepest_page(api)))
        bytes_a_game()
        connection.cursor().execute("CHECKPOINT")
        times = defaultdict(lambda: ([], []))
        for _ in range(RUNS):
            for index, site in enumerate(sites):
                for name, milliseconds in measure(*site).items():
                    times[name][index].append(milliseconds)
    print("median ms | 10,000 | 100,000 | change")
    for name, (before, after) in times.items():
        print(name, spread(before), spread(after), f"{median(after) / median(before) - 1:+.0%}", sep=" | ")


if __name__ == "__main__":
    main()
