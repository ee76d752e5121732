"""One `seabattle-bot run` plays ranked games, challenges and a tournament together, through a restart.

`python -m tests.bench.bot_soak --minutes 20`. The service has its usual timers and limits.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
from seabattle_client import Client

from tests.client.workbench import COMMAND
from tests.support.service import Service, eventually

BOT, RIVAL = "soak-bot", "rival-bot"
PASSWORD = "a long passphrase"
CHALLENGE_EVERY = 10
# One challenge in so many comes from somebody who then never moves.
ABANDONED = 6


@contextmanager
def running(name, url, folder, *options):
    env = {**os.environ, "SEABATTLE_PASSWORD": PASSWORD, "XDG_STATE_HOME": str(folder)}
    command = [COMMAND, "run", "bot.py", "--url", url, "--user", name, *options]
    with (
        (folder / f"{name}.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


def kind_of(game):
    return "tournament" if game.tournament else "ranked" if game.ranked else "challenge"


def time_outs(client, game):
    events = client.request("GET", f"/games/{game.id}/events")["events"]
    return sum(event["type"] == "timed_out" and event["seat"] == game.you for event in events)


def soak(service, folder, seconds, stack):
    bot, rival, absentee = (stack.enter_context(Client(service.url)) for _ in range(3))
    for client, name in ((bot, BOT), (rival, RIVAL), (absentee, "absent-bot")):
        client.sign_up(name, PASSWORD, kind="bot")
    subprocess.run([COMMAND, "new"], cwd=folder, check=True, capture_output=True)
    # The games of one could run out before the time does.
    cups = [
        rival.create_tournament(name, "round_robin", games_per_match=1000, games_at_once=2).id
        for name in ("Soak", "Rinse")
    ]
    entries = [f"--tournament={cup}" for cup in cups]
    with (
        running(RIVAL, service.url, folder, *entries),
        running(BOT, service.url, folder, "--ranked", "--challenges", *entries) as process,
    ):
        for cup in cups:
            eventually(lambda cup=cup: rival.tournament(cup).entrants == 2, "both bots to enter")
            rival.start_tournament(cup)
        start, restarted_at, challenges, memory = time.monotonic(), None, 0, []
        while (elapsed := time.monotonic() - start) < seconds and process.poll() is None:
            if restarted_at is None and elapsed >= seconds / 2:
                service.stop()
                service.start()
                restarted_at = next(bot.my_games()).server_time
                print(f"The restart took {time.monotonic() - start - elapsed:.0f} s.")
            challenger = absentee if challenges % ABANDONED == 0 else rival
            challenger.create_game(invite=BOT, ruleset=("classic", "ten_ship")[challenges % 2])
            challenges += 1
            memory.append(psutil.Process(process.pid).memory_info().rss / 1e6)
            time.sleep(CHALLENGE_EVERY)
        lasted, status = process.poll() is None, rival.tournament(cup).status
        # While both bots still play, so that no time-out comes of their being stopped.
        games = [game for game in bot.my_games() if len(game.players) == 2]
        late = sum(time_outs(bot, game) for game in games)

    ended = [game for game in games if game.result and game.result.reason == "sunk"]
    before = Counter(kind_of(game) for game in ended if restarted_at is None or game.ended_at < restarted_at)
    after = Counter(map(kind_of, ended)) - before
    lost_otherwise = [game.id for game in games if game.result and not game.won and game not in ended]
    print(f"Played out before the restart: {dict(before)}; after it: {dict(after)}.")
    print(f"{challenges} challenges were sent. The last tournament was {status} at the end.")
    print(f"Its time-outs: {late}. Games lost but by sinking: {len(lost_otherwise)}.")
    print(
        f"Memory: {memory[0]:.0f} MB, then {memory[-1]:.0f} MB. Exit status on SIGTERM: {process.returncode}."
    )
    sound = lasted and len(before) == len(after) == 3 and not (late or lost_otherwise or process.returncode)
    if not sound:
        print((folder / f"{BOT}.log").read_text()[-5000:])
    return sound


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    seconds = parser.parse_args().minutes * 60
    with Service() as service, tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        return 0 if soak(service, Path(folder), seconds, stack) else 1


if __name__ == "__main__":
    sys.exit(main())
