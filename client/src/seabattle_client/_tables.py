"""A bot's games in play, each on a thread, since every game's timer runs at once."""

import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Self


class Tables:
    """`play` is given a game's id, and a flag that asks it to stop."""

    def __init__(self, play: Callable[[str, threading.Event], object]) -> None:
        self._play = play
        self._stop = threading.Event()
        self._endings: SimpleQueue[tuple[str, BaseException | None]] = SimpleQueue()
        self._playing: set[str] = set()
        self.started = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.set()

    def start(self, game_id: str) -> None:
        if game_id not in self._playing:
            self._playing.add(game_id)
            self.started += 1
            # A daemon, so that Ctrl-C need not wait for a held request.
            threading.Thread(target=self._run, args=(game_id,), daemon=True).start()

    def wait_until_fewer_than(self, count: int) -> None:
        """Raises here whatever a game has raised on its own thread."""
        while len(self._playing) >= count or not self._endings.empty():
            game_id, error = self._endings.get()
            self._playing.remove(game_id)
            if error:
                raise error

    def _run(self, game_id: str) -> None:
        try:
            self._play(game_id, self._stop)
        except BaseException as error:
            self._endings.put((game_id, error))
        else:
            self._endings.put((game_id, None))
