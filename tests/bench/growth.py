"""10,000 stored games and accounts against 100,000, in turn: `python -m tests.bench.growth`."""

import time
from collections import defaultdict
from functools import partial
from statistics import median

from django.db import connection

from tests.bench.rig import service, spread, use_database_of
from tests.support.fleets import OPEN_WATER
from tests.support.players import Player, firing, ok

# isort: split
from games.play.clock import sweep
from tests.bench.population import populate, token_of

RUNS = 5
REPEATS = 80
# A page that is full at both sizes.
PAGE = {"limit": 10}
BOARDS = (("leaderboard", {}), ("with provisional", {"provisional": "true"}))


def last_pages(api, **board):
    """The leaderboard's last full page, and its very last."""
    pages = [ok(api.get("/leaderboard", **board, **PAGE))["next"]]
    while following := ok(api.get(pages[-1]))["next"]:
        pages.append(following)
    return pages[-2:]


class Site:
    def __init__(self, running, api, size, boards=()):
        self.running, self.api = running, api
        api.http.event_hooks = {}  # Checking replies against the schema would be timed too.
        use_database_of(running)
        populate(size)
        with connection.cursor() as cursor:
            # Few of these accounts have played enough, so one rating in twenty is declared settled.
            cursor.execute("UPDATE games_rating SET settled_until = now() + '1 day' WHERE id % 20 = 0")
            cursor.execute("VACUUM ANALYZE games_rating")
            cursor.execute("CHECKPOINT")
        regular = Player(api.http, token_of(1))
        reads = {
            "the lobby": partial(api.get, "/games", status="waiting", **PAGE),
            "live games": partial(api.get, "/games", status="live", **PAGE),
            "my games": partial(regular.get, "/me/games"),
        }
        for name, board in boards:
            full, last = last_pages(api, **board)
            reads[f"{name}: first page"] = partial(api.get, "/leaderboard", **board, **PAGE)
            reads[f"{name}: last full page"] = partial(api.get, full)
            reads[f"{name}: last page"] = partial(api.get, last)
        self.requests = {"a shot": self.shoot, **reads}

    def new_game(self):
        players = self.api.guest(), self.api.guest()
        self.game = firing(*players)
        self.shots = iter([(player, square) for square in OPEN_WATER for player in players])

    def shoot(self):
        player, square = next(self.shots)
        return player.fire(self.game, square)

    def time_a_request(self, name):
        started = time.perf_counter()
        ok(self.requests[name]())
        return (time.perf_counter() - started) * 1000

    def time_a_sweep(self):
        """In this process, once it has connected and prepared its statements."""
        use_database_of(self.running)
        for _ in range(4):
            started = time.perf_counter()
            sweep()
        return (time.perf_counter() - started) * 1000


def in_turn(sites, measure):
    """Each site's median. They alternate call by call, so that the machine's moods fall on both."""
    calls = [[measure(site) for site in sites] for _ in range(REPEATS)]
    return [median(times) for times in zip(*calls, strict=True)]


def main():
    day = {"PLACE_SECONDS": 86_400, "SHOT_SECONDS": 86_400}
    with service(**day) as small, service(**day) as large:
        sites = [Site(*small, 10_000, BOARDS), Site(*large, 100_000, BOARDS)]
        times = defaultdict(list)
        for _ in range(RUNS):
            for site in sites:
                site.new_game()
            times["the sweep"].append(in_turn(sites, Site.time_a_sweep))
            for name in sites[0].requests:
                times[name].append(in_turn(sites, partial(Site.time_a_request, name=name)))
    print("median ms | 10,000 | 100,000 | change")
    for name, runs in times.items():
        before, after = zip(*runs, strict=True)
        print(name, spread(before), spread(after), f"{median(after) / median(before) - 1:+.0%}", sep=" | ")


if __name__ == "__main__":
    main()
