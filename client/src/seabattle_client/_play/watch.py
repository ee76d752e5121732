"""News for someone who is sitting at a prompt."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from seabattle_client._client import Client
from seabattle_client._link import LONGEST_WAIT
from seabattle_client._models import Game
from seabattle_client._play.screen import Screen
from seabattle_client.errors import SeaBattleError


def events_after(client: Client, game: Game, after: int, wait: float = 0) -> list[dict[str, Any]]:
    """Not by a stream, which would be presence: someone who quits would then forfeit within a minute."""
    page = client.request("GET", f"/games/{game.id}/events", query={"after": after, "wait": wait})
    return list(page["events"])


class Watch:
    """One thread at a time follows the game, however many prompts there are between two events."""

    def __init__(self, client: Client, screen: Screen) -> None:
        self._client = client
        self._screen = screen
        self._thread: threading.Thread | None = None
        self._asking: tuple[Game, threading.Event] | None = None

    @contextmanager
    def prompt(self, game: Game) -> Iterator[threading.Event]:
        """The flag is set, and the person is told, if the move that is being asked for is overtaken."""
        overtaken = threading.Event()
        self._asking = game, overtaken
        if self._thread is None or not self._thread.is_alive():
            self._thread = threading.Thread(target=self._follow, args=(game,), daemon=True)
            self._thread.start()
        try:
            yield overtaken
        finally:
            self._asking = None

    def _follow(self, game: Game) -> None:
        after = game.last_event
        # The main thread meets any failure for itself. RuntimeError is that of a client it has closed.
        with suppress(SeaBattleError, RuntimeError):
            while True:
                for event in events_after(self._client, game, after, LONGEST_WAIT):
                    after = event["id"]
                    if event["type"] == "timed_out" and event["seat"] == game.you:
                        self._interrupt(after, "Your time ran out.")
                    elif event["type"] == "game_ended":
                        self._interrupt(after, "The game is over.")
                        return

    def _interrupt(self, event_id: int, news: str) -> None:
        if (asking := self._asking) and event_id > asking[0].last_event:
            asking[1].set()
            self._screen.say()
            self._screen.say(f"{news} Press Enter.", "bold")
