"""One open WebSocket: its hello, its messages, and the watch on its token."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import orjson

from core.api.replies import to_json
from core.asgi import Gone, Receive, Reply, Scope, Send, refusal
from core.problems import Problem, bad_field
from core.streams.following import RETRY_AFTER_FAILURE
from core.streams.listener import Listener
from core.streams.responder import Responder
from core.websocket import as_http, messages
from core.websocket.call import IDLE_SECONDS, Call
from core.websocket.messages import Id, PongMessage, ProblemMessage, WelcomeMessage

HELLO_SECONDS = 10
MAX_REQUESTS = 100
# Two full sockets fit in `streams_per_account`, so a new one works while a dead one lingers.
MAX_FOLLOWS = 120
# Before a socket closes, its calls get this long to finish. One of them may be what revoked the token.
LAST_WORDS_SECONDS = 2
HANDSHAKE_CPU_SECONDS = 0.001
FLOOD_CPU_SECONDS = 0.01
# An ordinary call takes a fifth of this to read. Only one that takes more is charged for it here.
FREE_TO_READ_SECONDS = 0.0005

REFUSED, RESTARTING, TRY_LATER = 1008, 1012, 1013

logger = logging.getLogger(__name__)


class Connection:
    def __init__(self, responder: Responder, handshake: Scope, receive: Receive, send: Send) -> None:
        self._responder = responder
        self._handshake = handshake
        self._receive = receive
        self._send = send
        self._hello = as_http.hello_scope(handshake, None)
        self._head = responder.bridge.requesters.head(self._hello)
        self._address = self._head.requester
        # Woken when the token may have stopped working, and closed when the socket should be.
        self._watch: Listener | None = None
        self._why_closing: Reply | None = None
        self._calls: dict[Id, Call] = {}
        # A call that the client has given up on counts until its work has ended.
        self._running: dict[Call, asyncio.Task[None]] = {}
        self._follows = 0

    async def run(self) -> None:
        with suppress(Gone):
            await self._receive()
            await self.pace(HANDSHAKE_CPU_SECONDS)
            await self._send({"type": "websocket.accept"})
            try:
                why = await self._serve()
            except Problem as problem:
                why = await self._responder.refuse(self._head.requester, problem)
            try:
                await self._say_goodbye(why)
            finally:
                # A move that has begun is finished, as it is when an HTTP client hangs up.
                await asyncio.gather(*self._running.values())

    async def send(self, message: Mapping[str, Any]) -> None:
        try:
            await self._send({"type": "websocket.send", "text": to_json(message)[:-1].decode()})
        except OSError:
            self._hang_up()
            raise Gone from None

    async def pace(self, seconds: float) -> None:
        await self._responder.pace(self._head.requester, seconds)
        await asyncio.sleep(0)  # Messages that have already arrived would otherwise let nothing else run.

    def refuses_the_token(self, reply: Reply) -> bool:
        return (
            bool(self._watch and self._watch.hold.token_id)
            and reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
            and orjson.loads(reply.body)["code"] in ("not_authenticated", "suspended")
        )

    def check_the_token(self) -> None:
        if self._watch:
            self._watch.hear(None)
            self._watch.wake()

    def close(self, why: Reply | None) -> None:
        """With no refusal to give, the client is told to come back."""
        self._why_closing = self._why_closing or why
        if self._watch:
            self._watch.close()

    async def _serve(self) -> Reply | None:
        """Gives the refusal for which the socket is to close, if there is one."""
        responder, hub = self._responder, self._responder.hub
        self._hello = as_http.hello_scope(self._handshake, await self._read_token())
        head, since = responder.bridge.requesters.head(self._hello), hub.mark
        welcome = await responder.greet(self._hello, head)
        if welcome.hold is None:
            return welcome.reply
        self._head = responder.bridge.requesters.head(self._hello)
        self._watch = watch = Listener(welcome.hold, self._head.requester)
        if refused := hub.caps.refusal(watch):
            raise refused
        with hub.listening(watch, since):
            await self.send(WelcomeMessage(type="welcome", server_time=responder.server_time(self._head)))
            reading = asyncio.create_task(self._read())
            try:
                await self._watch_the_token(watch)
                if not self._why_closing:
                    reading.cancel()
                    await self._answer_the_last_requests()
                elif self._running:
                    await asyncio.wait(self._running.values(), timeout=LAST_WORDS_SECONDS)
                return self._why_closing
            finally:
                reading.cancel()
                self._hang_up()

    async def _answer_the_last_requests(self) -> None:
        """A client that is sent elsewhere should not have to wonder whether they were carried out."""
        requests = {call: task for call, task in self._running.items() if not (call.follows or call.over)}
        for call in requests:
            call.stop_holding()
        if requests:
            await asyncio.wait(requests.values(), timeout=LAST_WORDS_SECONDS)

    async def _read_token(self) -> str | None:
        try:
            async with asyncio.timeout(HELLO_SECONDS):
                message = messages.parse(await self._next())
        except TimeoutError:
            raise Problem("request_timeout", "No hello arrived in time.") from None
        if not isinstance(message, dict) or message.get("type") != "hello":
            raise bad_field("type", "invalid_choice", 'Begin with {"type": "hello", "token": "…"}.')
        return messages.check(message).get("token")

    async def _watch_the_token(self, watch: Listener) -> None:
        while not watch.closed:
            if watch.stale:
                watch.stale = False
                answer = await self._responder.bridge.ask_again(self._hello, watch.hold)
                if answer.reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                    await asyncio.sleep(RETRY_AFTER_FAILURE)
                    watch.stale = True
                elif answer.hold is None:
                    self.close(answer.reply)
            await watch.wait(IDLE_SECONDS)

    async def _say_goodbye(self, why: Reply | None) -> None:
        code = RESTARTING
        if why:
            await self.send(ProblemMessage(type="problem", body=orjson.loads(why.body)))
            passes = why.status in (408, 429) or why.status >= HTTPStatus.INTERNAL_SERVER_ERROR
            code = TRY_LATER if passes else REFUSED
        with suppress(OSError):
            await self._send({"type": "websocket.close", "code": code})

    def _hang_up(self) -> None:
        self.close(None)
        for call in self._running:
            call.give_up()

    async def _next(self) -> str | bytes:
        message = await self._receive()
        if message.get("flooded"):  # Its address's next sockets wait for the time that it took.
            await self._responder.pace(self._address, FLOOD_CPU_SECONDS)
        if message["type"] != "websocket.receive":
            raise Gone
        data: str | bytes = message["text"] if "text" in message else message["bytes"]
        return data

    async def _read(self) -> None:
        try:
            while True:
                await self._take(await self._next())
        except Gone:
            pass
        except Exception:
            logger.exception("A socket's message could not be read")
        self._hang_up()

    async def _take(self, data: str | bytes) -> None:
        """A call waits its turn for a thread. Anything else is paced here, before the next is read."""
        started, document = time.thread_time(), None
        answer: Mapping[str, Any] | None = None
        try:
            message = messages.check(document := messages.parse(data))
            match message["type"]:
                case "request" | "follow":
                    self._start(message)
                    if time.thread_time() - started < FREE_TO_READ_SECONDS:
                        return
                case "unfollow":
                    if call := self._calls.get(message["id"]):
                        call.give_up()
                case "ping":
                    answer = PongMessage(type="pong", server_time=self._responder.server_time(self._head))
                case _:
                    raise bad_field("type", "invalid_choice", "For another token, open another socket.")
        except Problem as problem:
            if (call_id := messages.id_of(document)) is None:
                answer = ProblemMessage(type="problem", body=problem.document())
            else:
                answer = as_http.reply_message(call_id, refusal(problem))
        seconds = time.thread_time() - started
        if answer:
            await self.send(answer)
        await self.pace(seconds)

    def _start(self, message: dict[str, Any]) -> None:
        call_id, follows = message["id"], message["type"] == "follow"
        if call_id in self._calls and not self._calls[call_id].over:
            raise bad_field("id", "in_use", "An earlier call with this id goes on. Choose another.")
        if follows and self._follows >= MAX_FOLLOWS:
            detail = f"This socket has {MAX_FOLLOWS} follows. End one, then try again."
            raise Problem("rate_limited", detail, limit="follows_per_socket", retry_after=1)
        if not follows and len(self._running) - self._follows >= MAX_REQUESTS:
            detail = f"This socket has {MAX_REQUESTS} requests unanswered. Wait for a reply, then try again."
            raise Problem("rate_limited", detail, limit="requests_per_socket", retry_after=1)
        scope, body = as_http.request_scope(self._hello, message), as_http.request_body(message)
        call = self._calls[call_id] = Call(self, call_id, follows=follows)
        self._follows += follows
        self._running[call] = asyncio.create_task(self._answer(call_id, call, scope, body))

    async def _answer(self, call_id: Id, call: Call, scope: Scope, body: bytes) -> None:
        responder = self._responder
        head = responder.bridge.requesters.head(scope)
        try:
            try:
                responder.require_postgres(head)
                await responder.respond(scope, head, body, call)
            except Problem as problem:
                await call.reply(await responder.refuse(head.requester, problem))
        except Gone:
            pass
        except Exception:
            logger.exception("A socket's call failed")
            with suppress(Gone):
                await call.reply(refusal(Problem("internal_error")))
        finally:
            del self._running[call]
            self._follows -= call.follows
            if self._calls.get(call_id) is call:
                del self._calls[call_id]
