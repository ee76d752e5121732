"""As `players.mjs`, with the Python client."""

import json
import logging
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event, Thread

from seabattle_client import Client
from seabattle_client.errors import SeaBattleError

finishing = Event()


def note(kind, **fields):
    sys.stdout.write(json.dumps({"kind": kind, "at": time.time(), **fields}) + "\n")
    sys.stdout.flush()


class NoteRetries(logging.Handler):
    def emit(self, record):
        note("retried", error=record.getMessage())


@contextmanager
def timed():
    since = time.time()
    yield
    note("waited", since=since)


def play(client, game_id, think):
    with timed():
        game = client.ready(game_id)
    rows = enumerate(game.players[1 - game.you].waters, 1)
    unfired = [f"{column}{row}" for row, marks in rows for column in "ABCDEFGHIJ"[: len(marks)]]

    def take(turn):
        time.sleep(random.uniform(*think))
        try:
            with timed():
                if finishing.is_set():
                    client.leave(game_id)
                    return
                shot = client.fire_at(game_id, unfired.pop(0), turn["number"])
            note(
                "fired",
                game=game_id,
                shot={key: getattr(shot, key) for key in ("number", "square", "result")},
            )
        except SeaBattleError as error:
            note("failed", error=str(error))

    with ThreadPoolExecutor(1) as moves:
        taken = []
        for event in client.events(game_id):
            note("heard", game=game_id, seat=game.you, event=event.data)
            if (turn := event.data.get("turn")) and turn["seat"] == game.you:
                taken.append(moves.submit(take, turn))
    for move in taken:
        move.result()


def sit_at(url, table, think):
    host, *guests = clients = [Client(url) for _ in range(2 if table["opponent"] == "player" else 1)]
    for client in clients:
        client.become_guest()
    while not finishing.is_set():
        with timed():
            game = host.create_game(ruleset=table["ruleset"], opponent=table["opponent"], **table["options"])
        note("began", game=game.id, token=host.token, people=len(clients))
        for guest in guests:
            with timed():
                guest.join(game.id)
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda client, game=game: play(client, game.id, think), clients))


def post_without_retries(url):
    with Client(url) as client:
        while not finishing.wait(0.5):
            try:
                client.request("POST", "/layouts", {})
                note("posted")
            except SeaBattleError as error:
                note("post_failed", error=str(error))


def main(url, tables, think):
    logging.getLogger("seabattle_client").addHandler(NoteRetries())
    Thread(target=lambda: (sys.stdin.read(), finishing.set()), daemon=True).start()
    with ThreadPoolExecutor(len(tables) + 1) as threads:
        threads.submit(post_without_retries, url)
        list(threads.map(lambda each: sit_at(url, each["table"], think), tables))


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
