"""The threads that run Django, and how much may wait for them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from accounts.api.gateway import PREFIX, is_api
from accounts.problems import Problem
from games.streams.wire import Scope

THREADS = 4
# A password takes as long as fifty shots, so those who sign in queue apart from those who play.
PASSWORD_THREADS = 2
PASSWORD_LANE = "passwords"

# With this many requests in a lane, more are refused: first those that would start a game.
MOST_FOR_NEW_GAMES = 200
MOST = 1000
MOST_PASSWORDS = 200

_WITH_A_PASSWORD = {("POST", "/accounts"), ("POST", "/tokens"), ("PUT", "/me/password"), ("DELETE", "/me")}
_STARTING_A_GAME = ("/guests", "/games", "/join", "/rematch", "/queue")

Result = TypeVar("Result")


class Lane:
    def __init__(self, name: str, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, name)
        self.load = 0

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        self.load += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)
        finally:
            self.load -= 1

    def stop(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


class Lanes:
    def __init__(self) -> None:
        self.play = Lane("django", THREADS)
        self.passwords = Lane(PASSWORD_LANE, PASSWORD_THREADS)

    def admit(self, scope: Scope) -> Lane:
        """The lane for a client's request, or a 503 if it would wait too long."""
        method, path = scope["method"], scope["path"].rstrip("/")
        if (method, path.removeprefix(PREFIX)) in _WITH_A_PASSWORD or (method == "POST" and not is_api(path)):
            lane, most, retry_after = self.passwords, MOST_PASSWORDS, 5
        elif method in ("POST", "PUT") and path.endswith(_STARTING_A_GAME):
            lane, most, retry_after = self.play, MOST_FOR_NEW_GAMES, 5
        else:
            lane, most, retry_after = self.play, MOST, 1
        if lane.load >= most:
            raise Problem(
                "unavailable", "The service is too busy just now. Try again shortly.", retry_after=retry_after
            )
        return lane

    def stop(self) -> None:
        self.play.stop()
        self.passwords.stop()
