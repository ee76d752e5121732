"""How late timers are, and what an idle service costs: `python -m tests.bench.timers`."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from threading import Event as Signal

from django.db import transaction
from django.utils import timezone

from tests.bench.rig import percentile, service, spread, usage_of
from tests.support.service import eventually

# isort: split
from accounts.actions import create_guest
from games.actions import play, tables
from games.engine.events import stamp
from games.engine.rules import CLASSIC
from games.models import Event, Game

RUNS = 3


def firing_games(count):
    wish = tables.Wish(CLASSIC.rules, CLASSIC.against_player, "public")
    games = []
    for _ in range(count):
        host, guest = create_guest()[0].id, create_guest()[0].id
        games.append(game := tables.open_table(host, wish).id)
        tables.join(game, guest)
        for player in (host, guest):
            play.declare_ready(game, player)
    return games


def lateness(games, over_seconds):
    """Brings the games' deadlines forward, spread over that time, and gives how late each was carried out."""
    first = timezone.now().replace(microsecond=0) + timedelta(seconds=5)
    due = {
        game: first + timedelta(milliseconds=over_seconds * 1000 * n // len(games))
        for n, game in enumerate(games)
    }
    with transaction.atomic():
        for game in Game.objects.filter(id__in=games).select_for_update():
            game.state |= {
                "deadline": stamp(due[game.id]),
                "sides": [{**s, "timeouts": 0} for s in game.state["sides"]],
            }
            game.due_at = due[game.id]
            game.save(update_fields=["state", "due_at"])
    assert timezone.now() < first, "the machine is too busy to set this up"
    time.sleep((max(due.values()) - timezone.now()).total_seconds() + 3)
    eventually(lambda: not Game.objects.filter(due_at__lte=timezone.now()).exists(), "the sweep")
    expiries = Event.objects.filter(game__in=games, data__type="timed_out", data__at__gte=stamp(first))
    done = [(game, datetime.fromisoformat(data["at"])) for game, data in expiries.values_list("game", "data")]
    assert sorted(game for game, _ in done) == sorted(games), "a timer was missed or ran twice"
    return [(at - due[game]).total_seconds() for game, at in done]


def play_hard(api, ruleset, stop):
    player = api.guest()
    while not stop.is_set():
        player.play_out(player.create(ruleset=ruleset, options={"computer": "hard"}))


def main():
    with service(SHOT_SECONDS=3600) as (running, api):
        usage, idle = usage_of(running), []
        time.sleep(10)  # The analysis worker may still be starting.
        for _ in range(RUNS):
            before = sum(usage.cpu_seconds().values())
            time.sleep(10)
            idle.append((sum(usage.cpu_seconds().values()) - before) * 10)
        print("idle, % of a core:", spread(idle))

        games = firing_games(1000)
        print("1,000 due in a second, the latest, s:", spread([max(lateness(games, 1)) for _ in range(RUNS)]))
        print(
            "20 a second, p99, s:", spread([percentile(lateness(games[:200], 10), 0.99) for _ in range(RUNS)])
        )

        stop = Signal()
        with ThreadPoolExecutor(20) as threads:
            playing = [
                threads.submit(play_hard, api, ruleset, stop) for ruleset in ("classic", "ten_ship") * 10
            ]
            try:
                late = [percentile(lateness(games[:200], 10), 0.99) for _ in range(RUNS)]
            finally:
                stop.set()
        for game in playing:
            game.result()
        print("the same during 20 Hard games, p99, s:", spread(late))
        print("the computer's worker, MB:", usage_of(running, ["computer"]).megabytes()["workers"])


if __name__ == "__main__":
    main()
