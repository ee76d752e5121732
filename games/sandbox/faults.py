"""The faults that are waiting for each token, and the connections that it has open."""

import asyncio
import time
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from core.shapes import ClosedEnum
from core.streams.hub import Hub
from games.sandbox.traffic import Traffic

TOKENS_REMEMBERED = 2000


class Fault(ClosedEnum):
    LOST_REPLY = "lost_reply"
    UNAVAILABLE = "unavailable"
    RATE_LIMITED = "rate_limited"
    SLOW = "slow"
    UNKNOWN_EVENT = "unknown_event"
    # These begin at once, and wait for no move.
    CUT_STREAM = "cut_stream"
    OUTAGE = "outage"
    UNKNOWN_FIELD = "unknown_field"


DEFAULT_SECONDS = {Fault.UNAVAILABLE: 1, Fault.RATE_LIMITED: 2, Fault.SLOW: 3, Fault.OUTAGE: 3}


@dataclass(frozen=True)
class Pending:
    fault: Fault
    times: int
    seconds: float


class Line(NamedTuple):
    """One client's connection."""

    loop: asyncio.AbstractEventLoop
    transport: asyncio.Transport
    hub: Hub

    def cut(self) -> None:
        """With no goodbye. Any thread may call it."""
        self.loop.call_soon_threadsafe(self.transport.abort)

    def end(self, token_id: str) -> None:
        """As a shutdown does: a stream ends, a held request is answered, and a socket closes with 1012."""

        def close_listeners() -> None:
            for listener in self.hub.listeners:
                if listener.hold.token_id == token_id:
                    listener.close()

        self.loop.call_soon_threadsafe(close_listeners)


@dataclass
class WatchedToken:
    traffic: Traffic = field(default_factory=Traffic)
    # The game that it last asked about, whose time its sockets tell.
    game_id: str | None = None
    pending: list[Pending] = field(default_factory=list)
    # The connection of each of its sockets, streams and held requests.
    lines: dict[object, Line] = field(default_factory=dict)
    adds_fields: bool = False
    _down_until: float = 0
    _lock: Lock = field(default_factory=Lock)

    @property
    def in_an_outage(self) -> bool:
        return time.monotonic() < self._down_until

    @property
    def open_lines(self) -> set[Line]:
        return {line for line in self.lines.copy().values() if not line.transport.is_closing()}

    def cause(self, fault: Fault, times: int, seconds: float, token_id: str) -> None:
        """It replaces any earlier fault of its kind, so 0 `times` takes one back."""
        if fault is Fault.UNKNOWN_FIELD:
            self.adds_fields = bool(times)
        elif fault is Fault.CUT_STREAM:
            for line in self.open_lines if times else ():
                line.cut()
        elif fault is Fault.OUTAGE:
            self._down_until = time.monotonic() + seconds if times else 0
            for line in self.open_lines if times else ():
                line.end(token_id)
        else:
            with self._lock:
                others = [each for each in self.pending if each.fault is not fault]
                self.pending = [*others, Pending(fault, times, seconds)] if times else others

    def next_fault(self) -> Pending | None:
        """For a move that has just arrived."""
        with self._lock:
            if not self.pending:
                return None
            first, *later = self.pending
            self.pending = [replace(first, times=first.times - 1), *later] if first.times > 1 else later
            return first


_tokens: LRUCache[str, WatchedToken] = LRUCache(TOKENS_REMEMBERED)
_tokens_lock = Lock()


def watched(token_hash: str) -> WatchedToken:
    with _tokens_lock:
        return _tokens.get(token_hash) or _tokens.setdefault(token_hash, WatchedToken())
