"""The one rule for background work: addresses take turns, and at each address its accounts do.

So however much one caller asks for, and with however many accounts, another's work waits for one piece of it.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple, TypeVar

from cachetools import LRUCache

REMEMBERED = 20_000
# For work that is chosen afresh for each piece: of a longer backlog, only the oldest take turns.
MOST_CONSIDERED = 2000

Work = TypeVar("Work")


class Asker(NamedTuple):
    """Whose work it is. Either part may be empty."""

    address: str
    account_id: str

    @property
    def place(self) -> str:
        """An account whose address is not known has one to itself."""
        return self.address or self.account_id


class Turns:
    """Remembers who was served when, for one kind of work in one process."""

    def __init__(self) -> None:
        self._served: LRUCache[Asker | str, int] = LRUCache(REMEMBERED)
        self._clock = count(1)

    def order(self, waiting: Iterable[tuple[Work, Asker]]) -> Iterator[tuple[Work, Asker]]:
        """Whoever was served longest ago comes first. One account's work keeps the order that it came in."""
        places: defaultdict[str, defaultdict[Asker, list[tuple[Work, Asker]]]]
        places = defaultdict(lambda: defaultdict(list))
        for work, asker in waiting:
            places[asker.place][asker].append((work, asker))

        def at(place: str) -> Iterator[tuple[Work, Asker]]:
            askers = sorted(places[place], key=self._last_served)
            return _alternate([iter(places[place][asker]) for asker in askers])

        return _alternate(map(at, sorted(places, key=self._last_served)))

    def served(self, asker: Asker) -> None:
        self._served[asker] = self._served[asker.place] = next(self._clock)

    def _last_served(self, whom: Asker | str) -> int:
        return self._served.get(whom, 0)


def _alternate(queues: Iterable[Iterator[Work]]) -> Iterator[Work]:
    ring = deque(queues)
    while ring:
        for work in ring[0]:
            yield work
            ring.rotate(-1)
            break
        else:
            ring.popleft()
