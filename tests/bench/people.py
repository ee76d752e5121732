"""Search and statistics among 100,000 accounts and games: `python -m tests.bench.people`."""

import time

from tests.bench.rig import service, spread
from tests.support.players import Player, ok

# isort: split
from accounts.models import Account
from accounts.online import note_seen
from tests.bench.population import populate, token_of, username

SIZE = 100_000
CALLS = 40
BUSIEST = username(0)
PATHS = [
    "/players?q=s",
    "/players?q=SAILOR777",
    "/players?q=nobody",
    "/players?q=z",
    "/players?kind=bot",
    "/players?online=true",
    "/players?online=false",
    "/players?q=sailor9&online=true",
    "/players?kind=bot&online=true&challengeable=true",
    f"/players/{BUSIEST}",
    f"/players/{BUSIEST}/stats",
    f"/players/{BUSIEST}/stats?ruleset=classic&against={username(1)}",
    "/me/heatmap",
    f"/leaderboard?around={username(3)}",
]

with service() as (running, api):
    populate(SIZE)
    api.http.event_hooks = {}  # The check against the schema is not the service's time.
    caller = Player(api.http, token_of(0))
    print("the busiest player's games:", ok(caller.get(f"/players/{BUSIEST}/stats"))["games"])
    for path in PATHS:
        note_seen(list(Account.objects.order_by("id").values_list("id", flat=True)[:2000]))
        times = []
        for _ in range(CALLS):
            started = time.perf_counter()
            ok(caller.get(path))
            times.append((time.perf_counter() - started) * 1000)
        print(f"{path}, ms:", spread(times))
