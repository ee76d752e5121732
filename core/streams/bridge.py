"""Calls Django for a request, in its lane and its caller's turn. No thread ever waits for a client."""

import time
from collections.abc import Callable, Iterator
from http import HTTPStatus
from io import BytesIO
from typing import Any, NamedTuple

from a2wsgi.wsgi import build_environ
from cachetools import LRUCache, TTLCache

from core.exchange import ENVIRON_KEY, Exchange, Hold
from core.streams import lanes
from core.streams.heartbeat import Stalls, Unanswered
from core.streams.lanes import Lane, Lanes, TooBusy
from core.streams.shares import Arrival, Shares
from core.streams.wire import Reply, Scope

UNTIMED_GAMES_REMEMBERED = 10_000
TOURNAMENT_BOT_FOR = 60


class Answer(NamedTuple):
    reply: Reply
    hold: Hold | None
    download: Iterator[bytes] | None


class Bridge:
    """a2wsgi's own middleware keeps the thread until a slow reader has taken the whole reply."""

    def __init__(self, django: Callable[..., Any]) -> None:
        self._django = django
        self.lanes = Lanes()
        self.shares = Shares()
        self.stalls = Stalls()
        self.callers: set[str] = set()
        self._untimed: LRUCache[str | None, bool] = LRUCache(UNTIMED_GAMES_REMEMBERED)
        self._tournament_bots: TTLCache[str | None, bool] = TTLCache(
            lanes.CALLERS_REMEMBERED, TOURNAMENT_BOT_FOR
        )

    async def ask(self, scope: Scope, arrival: Arrival, body: bytes) -> Answer:
        lane, most = self._lane_for(scope, arrival)
        with self.stalls.watching(arrival) as request:
            if arrival.token_hash and arrival.token_is_new:
                # Its first request finds whose it is. The others wait, and then count against that account.
                async with lane.new_tokens.turn(arrival.token_hash, most):
                    request.arrival = self.shares.arrival(scope)
                    if request.arrival.token_is_new:
                        return await self._ask(lane, most, request, scope, body, Exchange())
            return await self._ask(lane, most, request, scope, body, Exchange())

    async def ask_again(self, scope: Scope, hold: Hold) -> Answer:
        """Always a GET: whatever the request changed, it changed once."""
        lane = self.lanes.tournament_bots if hold.account_id in self._tournament_bots else self.lanes.ordinary
        lane = self.lanes.background if hold.onlooker else lane
        exchange = Exchange(again=True, request_id=scope["request_id"])
        scope = {**scope, "method": "GET"}
        with self.stalls.watching(self.shares.arrival(scope)) as request:
            return await self._ask(lane, None, request, scope, b"", exchange)

    def _lane_for(self, scope: Scope, arrival: Arrival) -> tuple[Lane, int]:
        """The lane, and how many may be waiting in it."""
        moves = self.lanes.moves
        # Of pages, only those that are posted to can check a password.
        lane = arrival.lane or ("passwords" if scope["method"] == "POST" else "ordinary")
        if lane != "passwords" and arrival.share.caller in self._tournament_bots:
            return self.lanes.tournament_bots, lanes.MOST
        if lane == "moves" and arrival.token_hash and not self._untimed.get(arrival.game_id):
            return moves, lanes.MOST
        if scope["path"].rstrip("/") == "/readyz":
            return self.lanes.readiness, lanes.MOST
        if lane == "passwords":
            return self.lanes.passwords, lanes.MOST_PASSWORDS
        if lane == "new_games":
            moves_waiting = max(moves.threads.load, moves.addresses.lengths.get(arrival.share.address, 0))
            if moves_waiting >= lanes.MOST_FOR_NEW_GAMES:
                raise TooBusy(lanes.MOST_FOR_NEW_GAMES)
            return self.lanes.ordinary, lanes.MOST_FOR_NEW_GAMES
        return self.lanes.ordinary, lanes.MOST

    async def _ask(
        self, lane: Lane, most: int | None, request: Unanswered, scope: Scope, body: bytes, exchange: Exchange
    ) -> Answer:
        arrival = request.arrival
        async with lane.turn(arrival.share, most):
            # From here on, a wait or a refusal is not the caller's own doing.
            request.let_in_at = time.monotonic()
            if most is not None and lane.threads.load >= most:
                self.stalls.refused(arrival, request.arrived_at)
                raise TooBusy(most)
            answer, seconds = await lane.threads.run_timed(self._call, scope, body, exchange)
            if not exchange.advanced_a_game:
                lane.pace.charge(arrival.share.caller, seconds)

        scope["request_id"] = exchange.request_id
        if answer.reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            self.stalls.refused(arrival, request.arrived_at)
            self.stalls.postgres_in_doubt |= exchange.database_failed
            if exchange.database_failed and lane in (self.lanes.moves, self.lanes.tournament_bots):
                self.stalls.moves_are_failing()
        elif arrival.token_hash:
            self.shares.learn(arrival.token_hash, exchange.account_id)
        if exchange.account_id:
            self.callers.add(exchange.account_id)
        if exchange.untimed:
            self._untimed[arrival.game_id] = True
        if exchange.tournament_bot:
            self._tournament_bots[exchange.account_id] = True
        return answer

    def _call(self, scope: Any, body: bytes, exchange: Exchange) -> Answer:
        environ: Any = build_environ(scope, BytesIO(body))  # type: ignore[arg-type]
        environ["CONTENT_LENGTH"] = str(len(body))
        environ[ENVIRON_KEY] = exchange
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
