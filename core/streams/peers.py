"""What the other web processes last said of themselves, through Redis."""

import time
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from core import wakeups
from core.ids import new_id

REPORT_EVERY = 1
# After this long a silence, a process's streams stop counting. It has died, or Redis has.
COUNTS_FOR = 3
FORGOTTEN_AFTER = 60


class Report(NamedTuple):
    heard_at: float
    serving: bool
    streams: Mapping[str, int]


class Peers:
    def __init__(self) -> None:
        self._own_id = new_id()
        self._reports: dict[str, Report] = {}

    def tell(self, *, serving: bool, streams: Mapping[str, int]) -> None:
        report = {"process": self._own_id, "serving": serving, "streams": streams}
        wakeups.publish(wakeups.PEERS_TOPIC, [report])
        long_ago = time.monotonic() - FORGOTTEN_AFTER
        self._reports = {process: each for process, each in self._reports.items() if each.heard_at > long_ago}

    def hear(self, reports: wakeups.Events) -> None:
        for each in reports:
            if each["process"] != self._own_id:
                self._reports[each["process"]] = Report(time.monotonic(), each["serving"], each["streams"])

    def streams(self) -> Iterator[Mapping[str, int]]:
        lately = time.monotonic() - COUNTS_FOR
        return (each.streams for each in self._reports.values() if each.heard_at > lately)

    @property
    def any_serving(self) -> bool:
        """One that has fallen silent still counts, since it may be this process that is cut off."""
        return any(each.serving for each in self._reports.values())
