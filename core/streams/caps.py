"""The caps on an account's and an address's listeners, counted over all web processes.

No request waits for Redis. Each process tells the others its counts, and adds theirs to its own. To keep that
short, it names only the accounts and addresses that have many listeners in some one process.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from core.problems import Problem
from core.streams.listener import Listener
from core.streams.peers import Peers

MAX_PER_ACCOUNT = 250
MAX_PER_ADDRESS = 2000
# With fewer in each, it takes 28 processes to pass the lower cap.
MANY = 10
RETRY_SECONDS = 5


class Caps:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._counts: Counter[str] = Counter()
        self._with_many: set[str] = set()
        # Set when the other processes should be told again.
        self.changed = asyncio.Event()

    def refusal(self, listener: Listener) -> Problem | None:
        for holder, name, cap in _caps_on(listener) if settings.RATE_LIMITS else ():
            if self._counts[holder] + sum(each.get(holder, 0) for each in self._peers.streams()) >= cap:
                detail = f"You have {cap} streams and held requests open. Close one, then try again."
                return Problem("rate_limited", detail, limit=name, retry_after=RETRY_SECONDS)
        return None

    @contextmanager
    def counting(self, listener: Listener) -> Iterator[None]:
        holders = [holder for holder, _, _ in _caps_on(listener)]
        self._add(holders, 1)
        try:
            yield
        finally:
            self._add(holders, -1)

    def to_report(self) -> dict[str, int]:
        elsewhere = (holder for each in self._peers.streams() for holder, n in each.items() if n >= MANY)
        holders = self._with_many.union(elsewhere)
        return {holder: self._counts[holder] for holder in holders if holder in self._counts}

    def _add(self, holders: list[str], change: int) -> None:
        for holder in holders:
            count = self._counts[holder] = self._counts[holder] + change
            if settings.RATE_LIMITS and (count >= MANY or holder in self._with_many):
                (self._with_many.add if count >= MANY else self._with_many.remove)(holder)
                self.changed.set()
            if not count:
                del self._counts[holder]


def _caps_on(listener: Listener) -> Iterator[tuple[str, str, int]]:
    """Whose count it adds to, with that cap's name and size. No address looks like an account's id."""
    if account_id := listener.hold.account_id:
        yield account_id, "streams_per_account", MAX_PER_ACCOUNT
    yield listener.requester.address, "streams_per_address", MAX_PER_ADDRESS
