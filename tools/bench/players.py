"""Two players who fire at random, each hearing of the other's shots on a stream or a socket."""

import asyncio
import math
import random
import secrets
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import orjson

from games.engine.rules import CLASSIC
from tools.bench.connection import Connection, Response
from tools.bench.socket import Hear, Socket

SQUARES = CLASSIC.rules.board.names
TRIES = 30
REPLY_SECONDS = 30
# Relaxed, so that no timer runs out while a large batch is still being set up.
TABLE = {"opponent": "player", "visibility": "private", "options": {"timer": "relaxed"}}
MINIMAL = "Prefer: return=minimal\r\n"


class BenchFailed(Exception):
    pass


@dataclass
class Score:
    """`delays` has the seconds from sending each shot until the opponent had it."""

    delays: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    games: int = 0

    def start_again(self) -> None:
        """Errors are kept."""
        self.delays.clear()
        self.games = 0


class Player:
    """Players may share their `idle` connections: 20,000 with two each would use up an address's ports."""

    def __init__(self, url: str, score: Score, idle: list[Connection] | None = None) -> None:
        self.url = url
        self.score = score
        self.token: str | None = None
        self._idle = [] if idle is None else idle

    async def call(self, method: str, path: str, document: Any = None, extra: str = "") -> bytes:
        """Every failure is counted. Those that may pass are retried, as a client should."""
        for _ in range(TRIES):
            try:
                async with asyncio.timeout(REPLY_SECONDS):
                    response = await self._ask(method, path, document, extra)
            except OSError as error:
                response = Response(0, None, repr(error).encode())
            if 200 <= response.status < 300:
                return response.body
            self.score.errors[str(response.status or "connection")] += 1
            if response.status not in (0, 429, 502, 503) or (response.retry_after or 0) > REPLY_SECONDS:
                break
            await asyncio.sleep(response.retry_after or 1)
        raise BenchFailed(f"{method} {path} failed: {response.body.decode(errors='replace').strip()[:300]}")

    async def _ask(self, method: str, path: str, document: Any, extra: str) -> Response:
        while self._idle and self._idle[-1].transport.is_closing():
            self._idle.pop()
        connection = self._idle.pop() if self._idle else await Connection.open(self.url)
        try:
            response = await connection.request(method, path, self.token, document, extra)
        except BaseException:
            connection.transport.abort()
            raise
        self._idle.append(connection)
        return response

    async def listen(self, path: str, after: int, on_open: Callable[[], None], on_event: Hear) -> None:
        """Until the stream ends."""
        unread = b""

        def on_part(part: bytes) -> None:
            nonlocal unread
            on_open()
            *frames, unread = (unread + part).split(b"\n\n")
            for frame in frames:
                if data := frame.partition(b"data: ")[2]:
                    on_event(orjson.loads(data))

        connection = await Connection.open(self.url)
        try:
            await connection.stream(f"{path}?after={after}", self.token, on_part)
        finally:
            connection.transport.abort()

    async def sign_up(self) -> None:
        self.token = orjson.loads(await self.call("POST", "/guests"))["token"]

    def hang_up(self) -> None:
        while self._idle:
            self._idle.pop().transport.abort()


class SocketPlayer(Player):
    """Once it has a token, it does everything on one socket."""

    def __init__(self, url: str, score: Score, idle: list[Connection] | None = None) -> None:
        super().__init__(url, score, idle)
        self._socket: Socket | None = None
        self._opening = asyncio.Lock()

    async def _ask(self, method: str, path: str, document: Any, extra: str) -> Response:
        if self.token is None:
            return await super()._ask(method, path, document, extra)
        name, _, value = extra.strip().partition(": ")
        return await (await self._open()).request(method, path, document, {name: value} if name else {})

    async def listen(self, path: str, after: int, on_open: Callable[[], None], on_event: Hear) -> None:
        await (await self._open()).follow(path, after, on_open, on_event)

    async def _open(self) -> Socket:
        async with self._opening:
            if self._socket is None or self._socket.transport.is_closing():
                self._socket = await Socket.open(self.url, self.token)
            return self._socket

    def hang_up(self) -> None:
        super().hang_up()
        if self._socket:
            self._socket.transport.abort()


class Duel:
    """One game."""

    def __init__(self, players: tuple[Player, Player]) -> None:
        self._players = players
        self._score = players[0].score
        self._turns: list[asyncio.Queue[int | None]] = [asyncio.Queue(), asyncio.Queue()]
        self._sent_at: dict[int, float] = {}
        self._listening: list[asyncio.Task[None]] = []
        self._heard = [0, 0]
        self._over = [False, False]
        self._path = ""

    async def sit_down(self) -> None:
        host, guest = self._players
        made = await host.call("POST", "/games", TABLE, f"Idempotency-Key: {secrets.token_hex(16)}\r\n")
        self._path = f"/games/{orjson.loads(made)['id']}"
        await guest.call("POST", f"{self._path}/join")
        opened = [asyncio.Event(), asyncio.Event()]
        self._listening = [asyncio.create_task(self._listen(seat, opened[seat])) for seat in (0, 1)]
        async with asyncio.timeout(TRIES * 2):
            for event in opened:
                await event.wait()

    async def get_ready(self) -> None:
        for player in self._players:
            await player.call("POST", f"{self._path}/ready")

    async def play(self, think: float, until: float = math.inf) -> None:
        """To the end, or until that time."""
        await asyncio.gather(*(self._fire_away(seat, think, until) for seat in (0, 1)))
        self._score.games += all(self._over)

    async def get_up(self) -> None:
        for task in self._listening:
            task.cancel()
        if self._path and not all(self._over):
            await self._players[0].call("POST", f"{self._path}/leave")

    async def _fire_away(self, seat: int, think: float, until: float) -> None:
        squares = random.sample(SQUARES, len(SQUARES))
        while (number := await self._turns[seat].get()) is not None:
            if think:
                # The first pause is of any length, so that games do not fire in step.
                await asyncio.sleep(think * (random.random() if number == 1 else 1))
            if time.monotonic() >= until:
                self._turns[1 - seat].put_nowait(None)
                return
            self._sent_at[number] = time.perf_counter()
            await self._players[seat].call(
                "POST", f"{self._path}/shots", {"square": squares.pop(), "number": number}, MINIMAL
            )

    async def _listen(self, seat: int, opened: asyncio.Event) -> None:
        player, hear = self._players[seat], partial(self._hear, seat)
        for _ in range(TRIES):
            with suppress(OSError):
                await player.listen(f"{self._path}/events", self._heard[seat], opened.set, hear)
            if self._over[seat]:
                return
            self._score.errors["stream"] += 1
            await asyncio.sleep(1)
        for turns in self._turns:
            turns.put_nowait(None)

    def _hear(self, seat: int, event: dict[str, Any]) -> None:
        self._heard[seat] = event["id"]
        shot, turn = event.get("shot"), event.get("turn")
        if shot and shot["seat"] != seat and (sent_at := self._sent_at.pop(shot["number"], None)):
            self._score.delays.append(time.perf_counter() - sent_at)
        if turn and turn["seat"] == seat:
            self._turns[seat].put_nowait(turn["number"])
        if event["type"] == "timed_out":
            self._score.errors["timed_out"] += 1
        if event["type"] == "game_ended":
            self._over[seat] = True
            self._turns[seat].put_nowait(None)
