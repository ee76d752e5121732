"""Making 200 members, and a stranger's lists before and after: `python -m tests.bench.clubs [SIZE]`.

Among SIZE accounts and games, it makes half as many managed accounts again. These then play the newest games.
"""

import sys
import time

from tests.bench.rig import service, spread
from tests.support.clubs import Class, signed_in, win
from tests.support.players import Player, ok

# isort: split
from django.db import connection

from tests.bench.population import populate, token_of, username

SIZE = int(sys.argv[1]) if sys.argv[1:] else 100_000
NAMES = [f"Zoë Muster {number}" for number in range(200)]
GAMES_A_CLUB = 4
CALLS = 40
PATHS = [
    "/games",
    "/players?q=s",
    "/players?q=otter",
    "/players?online=false",
    f"/players/{username(0)}/games",
    "/me/games",
    "/leaderboard",
    "/tournaments",
]


def timed(call, *args):
    started = time.perf_counter()
    reply = call(*args)
    return (time.perf_counter() - started) * 1000, reply


def lists(stranger):
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    for path in PATHS:
        ok(stranger.get(path))
    return {path: spread([timed(stranger.get, path)[0] for _ in range(CALLS)]) for path in PATHS}


with service() as (running, api):
    populate(SIZE)
    api.http.event_hooks = {}  # The check against the schema is not the service's time.
    stranger = Player(api.http, token_of(0))
    before, making = lists(stranger), []
    for number in range(SIZE // 2 // len(NAMES)):
        club = Class(Player(api.http, token_of(1 + number)), names=())
        took, reply = timed(club.add, NAMES, f"key-{number}")
        making.append(took)
        pair = [signed_in(api.http, card["sign_in_code"]) for card in ok(reply, 201)["members"][:2]]
        for _ in range(GAMES_A_CLUB):
            win(*pair)
    print(f"making {len(NAMES)} members, {len(making)} times, ms:", spread(making))
    for path, after in lists(stranger).items():
        print(f"{path}, ms: before {before[path]}, after {after}")
