"""Calls Django for a request, in its lane and its caller's turn. No thread ever waits for a client."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from http import HTTPStatus
from io import BytesIO
from typing import Any, NamedTuple

from a2wsgi.wsgi import build_environ
from cachetools import LRUCache, TTLCache

from core.api.gateway import as_problem
from core.asgi import Reply, Scope, refusal
from core.drafts import NeedsThread, drafting
from core.exchange import ENVIRON_KEY, Exchange, Hold
from core.scheduling import lanes
from core.scheduling.heartbeat import Stalls, Unanswered
from core.scheduling.lanes import Lane, Lanes, TooBusy
from core.scheduling.requesters import Requesters, RequestHead
from core.sql import is_database_failure

UNHURRIED_GAMES_REMEMBERED = 10_000
BULK_FOR = 60
# Nothing else runs during a draft, so one that could take long to read is left to a thread.
LONGEST_DRAFTED_BODY = 512


class Answer(NamedTuple):
    reply: Reply
    hold: Hold | None
    download: Iterator[bytes] | None


class Bridge:
    """a2wsgi's own middleware keeps the thread until a slow reader has taken the whole reply."""

    def __init__(self, django: Callable[..., Any]) -> None:
        self._django = django
        self.lanes = Lanes()
        self.requesters = Requesters()
        self.stalls = Stalls()
        self.callers: set[str] = set()
        self._unhurried: LRUCache[str | None, bool] = LRUCache(UNHURRIED_GAMES_REMEMBERED)
        self._bulk_callers: TTLCache[str | None, bool] = TTLCache(lanes.CALLERS_REMEMBERED, BULK_FOR)

    async def ask(self, scope: Scope, head: RequestHead, body: bytes) -> Answer:
        lane, most = self._lane_for(scope, head)
        with self.stalls.watching(head) as request:
            if head.token_hash and head.token_is_new:
                # Its first request finds whose it is. The others wait, and then count against that account.
                async with lane.new_tokens.turn(head.token_hash, most):
                    request.head = self.requesters.head(scope)
                    if request.head.token_is_new:
                        return await self._ask(lane, most, request, scope, body, Exchange())
            return await self._ask(lane, most, request, scope, body, Exchange())

    async def ask_again(self, scope: Scope, hold: Hold) -> Answer:
        """Always a GET: whatever the request changed, it changed once."""
        lane = self.lanes.bulk if hold.account_id in self._bulk_callers else self.lanes.ordinary
        lane = self.lanes.background if hold.onlooker else lane
        exchange = Exchange(again=True, request_id=scope["request_id"])
        scope = {**scope, "method": "GET"}
        with self.stalls.watching(self.requesters.head(scope)) as request:
            return await self._ask(lane, None, request, scope, b"", exchange)

    def _lane_for(self, scope: Scope, head: RequestHead) -> tuple[Lane, int]:
        """The lane, and how many may be waiting in it."""
        moves = self.lanes.moves
        # Of pages, only those that are posted to can check a password.
        lane = head.lane or ("passwords" if scope["method"] == "POST" else "ordinary")
        if lane != "passwords" and head.requester.caller in self._bulk_callers:
            return self.lanes.bulk, lanes.MOST
        if lane == "moves" and head.token_hash and not self._unhurried.get(head.game_id):
            return moves, lanes.MOST
        if scope["path"].rstrip("/") == "/readyz":
            return self.lanes.readiness, lanes.MOST
        if lane == "passwords":
            return self.lanes.passwords, lanes.MOST_PASSWORDS
        if lane == "new_games":
            moves_waiting = max(moves.threads.load, moves.waiting_at(head.requester.address))
            if moves_waiting >= lanes.MOST_FOR_NEW_GAMES:
                raise TooBusy(lanes.MOST_FOR_NEW_GAMES)
            return self.lanes.ordinary, lanes.MOST_FOR_NEW_GAMES
        return self.lanes.ordinary, lanes.MOST

    async def _ask(
        self, lane: Lane, most: int | None, request: Unanswered, scope: Scope, body: bytes, exchange: Exchange
    ) -> Answer:
        head = request.head
        async with lane.callers_turn(head.requester, most):
            if head.may_draft and (drafted := await self._draft(lane, most, request, scope, body)):
                answer, exchange = drafted
            else:
                answer = await self._on_a_thread(lane, most, request, scope, body, exchange)

        scope["request_id"] = exchange.request_id
        if answer.reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            self.stalls.refused(head, request.arrived_at)
            self.stalls.postgres_in_doubt |= exchange.database_failed
            if exchange.database_failed and lane in (self.lanes.moves, self.lanes.bulk):
                self.stalls.moves_are_failing()
        elif head.token_hash:
            self.requesters.learn(head.token_hash, exchange.account_id)
        if exchange.account_id:
            self.callers.add(exchange.account_id)
        if exchange.unhurried:
            self._unhurried[head.game_id] = True
        if exchange.bulk:
            self._bulk_callers[exchange.account_id] = True
        return answer

    async def _on_a_thread(
        self, lane: Lane, most: int | None, request: Unanswered, scope: Scope, body: bytes, exchange: Exchange
    ) -> Answer:
        head = request.head
        async with lane.turn_for_a_thread(head.requester, most):
            # From here on, a wait or a refusal is not the caller's own doing.
            request.let_in_at = time.monotonic()
            if most is not None and lane.threads.load >= most:
                self.stalls.refused(head, request.arrived_at)
                raise TooBusy(most)
            answer, seconds = await lane.threads.run_timed(self._call, scope, body, exchange)
        if not exchange.advanced_a_game:
            # A new token that works pays for itself, or a whole school would share one caller's CPU.
            lane.throttle.charge(exchange.account_id or head.requester.caller, seconds)
        return answer

    async def _draft(
        self, lane: Lane, most: int | None, request: Unanswered, scope: Scope, body: bytes
    ) -> tuple[Answer, Exchange] | None:
        """None if nothing was done, and the request needs a thread. See `core.drafts`."""
        if len(body) > LONGEST_DRAFTED_BODY or scope["query_string"]:
            return None
        exchange = Exchange()
        async with lane.drafts.turn(request.head.requester.address, most):
            with suppress(NeedsThread), drafting() as draft:
                answer = self._call(scope, body, exchange)
            if not (draft.commit and draft.record):
                return None
            request.let_in_at = time.monotonic()
            try:
                if not await lane.group_commit(draft.commit).add(draft.write):
                    request.let_in_at = math.inf
                    return None
            except Exception as error:
                exchange.database_failed = is_database_failure(error)
                answer = Answer(refusal(as_problem(error)), None, None)
                answer.reply.headers.append((b"x-request-id", str(exchange.request_id).encode()))
        draft.record(answer.reply.status)
        return answer, exchange

    def _call(self, scope: Any, body: bytes, exchange: Exchange) -> Answer:
        environ: Any = build_environ(scope, BytesIO(body))  # type: ignore[arg-type]
        environ["CONTENT_LENGTH"] = str(len(body))
        environ[ENVIRON_KEY] = exchange
        exchange.hello = "hello" in scope
        # Django would read the query in a charset that this names, or crash on it. No route takes multipart.
        environ["CONTENT_TYPE"] = environ.get("CONTENT_TYPE", "").partition(";")[0]
        reply = Reply(0, [], b"")

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            reply.status = int(status[:3])
            reply.headers = [
                (name.lower().encode(), value.strip().encode("latin-1")) for name, value in headers
            ]

        response = self._django(environ, start_response)
        try:
            reply.body = b"".join(response)
        finally:
            response.close()
        return Answer(reply, exchange.hold, exchange.download)
