"""How late timers are, and what an idle service costs: `python -m tests.bench.timers`."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from threading import Event as Signal

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from tests.bench.rig import service, spread, usage_of
from tests.support.service import eventually

# isort: split
from accounts.models import Account
from core.ids import new_id
from core.shapes import stamp
from core.sql import database_time
from games.engine.placing import declare_ready
from games.engine.rules import CLASSIC
from games.engine.state import SEATS
from games.lobby.paired import Pairing, start_games
from games.lobby.seating import empty_table
from games.models import Game
from games.play import log
from games.play.loading import read_many
from games.play.store import CHANCE, apply, locked

RUNS = 3
# For setting the deadlines, before the first of them.
LEAD_SECONDS = 5


# The games are made in this process, and no timer of theirs may run out unasked.
settings.SHOT_SECONDS = 3600


def firing_games(count, ranked=False):
    games = []
    for _ in range(count):
        players = [Account.objects.create(username=(name := new_id()), name_hash=name) for _ in SEATS]
        with transaction.atomic():
            table = empty_table(
                CLASSIC.rules, CLASSIC.against_player, "public", database_time(), ranked=ranked
            )
            start_games([Pairing(table, players)], ())
        with locked(table.id) as table:
            for seat in SEATS:
                table = apply(table, declare_ready(table.state, seat, table.now, CHANCE))
        games.append(table.id)
    return games


def lateness(games, over_seconds, timeouts=0):
    """Brings the games' deadlines forward, spread over that time, and gives how late each was carried out.

    With one time-out behind them, the players forfeit.
    """
    first = timezone.now().replace(microsecond=0) + timedelta(seconds=LEAD_SECONDS)
    due = {
        game: first + timedelta(milliseconds=over_seconds * 1000 * n // len(games))
        for n, game in enumerate(games)
    }
    with transaction.atomic():
        for game in Game.objects.filter(id__in=games).select_for_update():
            game.state |= {
                "deadline": stamp(due[game.id]),
                "sides": [{**s, "timeouts": timeouts} for s in game.state["sides"]],
            }
            game.due_at = due[game.id]
            game.save(update_fields=["state", "due_at"])
    assert timezone.now() < first, "the machine is too busy to set this up"
    time.sleep((max(due.values()) - timezone.now()).total_seconds() + 3)
    eventually(lambda: not Game.objects.filter(due_at__lte=timezone.now()).exists(), "the sweep")
    done = [
        (game, datetime.fromisoformat(event["at"]))
        for game, events in log.whole_logs(read_many(games)).items()
        for event in events
        if event["type"] == "timed_out" and event["at"] >= stamp(first)
    ]
    assert sorted(game for game, _ in done) == sorted(games), "a timer was missed or ran twice"
    return [(at - due[game]).total_seconds() for game, at in done]


def play_hard(api, ruleset, stop):
    player = api.guest()
    while not stop.is_set():
        player.play_out(player.create(ruleset=ruleset, options={"computer": "hard"}))


def main():
    with service(SHOT_SECONDS=3600) as (running, api):
        games = firing_games(1000)
        print("1,000 due in a second, the latest, s:", spread([max(lateness(games, 1)) for _ in range(RUNS)]))
        for ranked in (False, True):
            latest = [max(lateness(firing_games(1000, ranked), 1, timeouts=1)) for _ in range(RUNS)]
            print(f"the same, each ending a {'ranked' if ranked else 'casual'} game:", spread(latest))
        print("20 a second, the latest, s:", spread([max(lateness(games[:200], 10)) for _ in range(RUNS)]))

        stop = Signal()
        with ThreadPoolExecutor(20) as threads:
            playing = [
                threads.submit(play_hard, api, ruleset, stop) for ruleset in ("classic", "ten_ship") * 10
            ]
            try:
                late = [max(lateness(games[:200], 10)) for _ in range(2 * RUNS)]
            finally:
                stop.set()
        for game in playing:
            game.result()
        print("the same during 20 Hard games, the latest, s:", spread(late))
        print("the computer's worker, MB:", usage_of(running, ["computer"]).megabytes()["workers"])


if __name__ == "__main__":
    main()
