"""Stands between the transports and the views: it notes a token's traffic, and carries out its faults."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from datetime import datetime
from http import HTTPStatus
from typing import Any, NoReturn

import orjson

from core.api.gateway import PREFIX
from core.api.replies import to_json
from core.asgi import Gone, Receive, Reply, Scope, Send
from core.problems import Problem
from core.scheduling.bridge import Answer
from core.scheduling.requesters import RequestHead
from core.server.router import Router
from core.shapes import stamp
from core.streams.listener import Batch
from core.streams.outlet import Outlet
from core.streams.responder import Responder
from core.websocket.call import Call
from games.engine.state import Step
from games.play.loading import read
from games.play.store import apply, locked
from games.sandbox import clocks
from games.sandbox.advice import advice_on
from games.sandbox.faults import Fault, Line, Pending, WatchedToken, watched
from games.sandbox.traffic import readable

UNKNOWN_EVENT = "weather_changed"
UNKNOWN_FIELD = "added_later"
# The parts of a reply or an event that get it too. Others are maps, or can be sent back as they came.
_WIDENED_TOO = ("events", "game", "player", "players", "result", "results", "shot", "shots", "turn")

_line: ContextVar[Line] = ContextVar("line")


class SandboxRouter(Router):
    """ASGI has no way to cut a connection, so this finds each one's transport."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            uvicorn_connection: Any = send.__self__  # type: ignore[attr-defined]
            _line.set(Line(asyncio.get_running_loop(), uvicorn_connection.transport, self.hub))
        await super().__call__(scope, receive, send)


class SandboxResponder(Responder):
    def server_time(self, head: RequestHead) -> datetime:
        game_id = watched(head.token_hash).game_id if head.token_hash else None
        return clocks.TIMES.get(game_id or "") or super().server_time(head)

    async def greet(self, scope: Scope, head: RequestHead) -> Answer:
        if not head.token_hash:
            return await super().greet(scope, head)
        tap = await _tap(watched(head.token_hash), scope, b"", None)
        lines, socket = tap.token.lines, asyncio.current_task()
        assert socket is not None, "it is the task that serves this socket"
        lines[socket] = _line.get()
        socket.add_done_callback(lines.pop)
        welcome = await super().greet(scope, head)
        tap.note_reply(welcome.reply)
        return welcome

    async def respond(self, scope: Scope, head: RequestHead, body: bytes, outlet: Outlet) -> None:
        if not head.token_hash or scope["path"].startswith(f"{PREFIX}/sandbox/"):
            return await super().respond(scope, head, body, outlet)
        tap = await _tap(watched(head.token_hash), scope, body, outlet)
        tap.token.game_id = head.game_id or tap.token.game_id
        if head.lane == "moves" and (fault := tap.token.next_fault()):
            tap.fault = fault
            tap.token.traffic.note("fault", tap.request, fault=fault.fault)
            if fault.fault in (Fault.UNAVAILABLE, Fault.RATE_LIMITED):
                limit = "requests" if fault.fault is Fault.RATE_LIMITED else None
                problem = Problem(fault.fault.value, limit=limit, retry_after=math.ceil(fault.seconds))
                return await tap.reply(await self.refuse(head.requester, problem))
            if fault.fault is Fault.UNKNOWN_EVENT and head.game_id:
                await self.bridge.lanes.moves.threads.run(_log_an_unknown_event, head.game_id)
        return await super().respond(scope, head, body, tap)


@dataclass
class Tap:
    """The outlet of one request."""

    token: WatchedToken
    request: int
    _outlet: Any
    fault: Pending | None = None

    def hang_up(self) -> "asyncio.Future[Any]":
        lines, held = self.token.lines, object()
        lines[held] = _line.get()
        hang_up: asyncio.Future[Any] = self._outlet.hang_up()
        hang_up.add_done_callback(lambda _: lines.pop(held))
        return hang_up

    def note_reply(self, reply: Reply) -> None:
        refusal = {}
        if reply.status >= HTTPStatus.BAD_REQUEST and reply.body:
            problem = orjson.loads(reply.body)
            refusal = {"problem": problem, "advice": advice_on(problem["code"])}
        self.token.traffic.note("reply", self.request, status=reply.status, **refusal)

    async def reply(self, reply: Reply) -> None:
        if self.fault and self.fault.fault is Fault.SLOW:
            await asyncio.sleep(self.fault.seconds)
        self.note_reply(reply)
        if self.fault and self.fault.fault is Fault.LOST_REPLY:
            await _cut_this_line()
        await self._outlet.reply(_with_unknown_fields(reply) if self.token.adds_fields else reply)

    async def download(self, head: Reply, next_part: Callable[[], Awaitable[bytes]]) -> None:
        self.note_reply(head)
        await self._outlet.download(head, next_part)

    async def open(self, first: Reply) -> None:
        self.note_reply(first)
        await self._outlet.open(first)

    async def write(self, batches: Sequence[Batch]) -> None:
        events = [event for batch in batches for event in batch.events]
        for event in events:
            self.token.traffic.note("event", self.request, body=event)
        await self._outlet.write([Batch(_widened(events))] if self.token.adds_fields else batches)

    async def keep_alive(self) -> float:
        return float(await self._outlet.keep_alive())

    async def end(self, why: Reply | None) -> None:
        await self._outlet.end(why)


async def _tap(token: WatchedToken, scope: Scope, body: bytes, outlet: Outlet | None) -> Tap:
    """With no outlet, it is a socket's hello."""
    path = scope["path"] + (f"?{query}" if (query := scope["query_string"].decode("latin-1")) else "")
    on_a_socket = outlet is None or isinstance(outlet, Call)
    request = token.traffic.note(
        "request", method=scope["method"], path=path, socket=on_a_socket, body=readable(body)
    )
    if token.in_an_outage:
        token.traffic.note("fault", request, fault=Fault.OUTAGE)
        await _cut_this_line()
    return Tap(token, request, outlet)


async def _cut_this_line() -> NoReturn:
    _line.get().transport.abort()
    await asyncio.sleep(0)  # uvicorn hears of that first, and so expects no reply.
    raise Gone


def _log_an_unknown_event(game_id: str) -> None:
    if read(game_id):
        with locked(game_id) as game:
            if not game.state.over:
                apply(game, Step(game.state, ({"type": UNKNOWN_EVENT, "at": stamp(game.now), "wind": 7},)))


def _with_unknown_fields(reply: Reply) -> Reply:
    headers = dict(reply.headers)
    if not (reply.body and headers.get(b"content-type", b"").endswith(b"json")):
        return reply
    body = to_json(_widened(orjson.loads(reply.body)))
    return replace(reply, body=body, headers=[*(headers | {b"content-length": b"%d" % len(body)}).items()])


def _widened(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_widened, value))
    if not isinstance(value, dict):
        return value
    inner = {name: _widened(each) if name in _WIDENED_TOO else each for name, each in value.items()}
    return {**inner, UNKNOWN_FIELD: {"since": "a later release"}}
