"""The CPU and memory of a service that runs on this machine."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import psutil

_PARTS = {"web": "web", "postgres": "postgres", "redis": "redis"}


class Usage:
    """`pids` is by role. Beat and the workers count together."""

    def __init__(self, pids: Mapping[str, int]) -> None:
        self._roots = [(_PARTS.get(role, "workers"), psutil.Process(pid)) for role, pid in pids.items()]

    def cpu_seconds(self) -> dict[str, float]:
        totals = self._zeros()
        for part, process in self._processes():
            with suppress(psutil.NoSuchProcess):
                totals[part] += sum(process.cpu_times()[:4])  # User and system, with ended children's.
        return totals

    def megabytes(self) -> dict[str, float]:
        """Shared pages are divided among those who share them, where the system can tell."""
        totals = self._zeros()
        for part, process in self._processes():
            with suppress(psutil.NoSuchProcess):
                try:
                    totals[part] += process.memory_full_info().pss / 1e6
                except (psutil.AccessDenied, AttributeError):
                    totals[part] += process.memory_info().rss / 1e6
        return {part: round(total, 1) for part, total in totals.items()}

    def _zeros(self) -> dict[str, float]:
        return dict.fromkeys((part for part, _ in self._roots), 0.0)

    def _processes(self) -> Iterator[tuple[str, psutil.Process]]:
        for part, root in self._roots:
            with suppress(psutil.NoSuchProcess):
                yield from ((part, process) for process in (root, *root.children(recursive=True)))
