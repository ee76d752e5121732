"""Plays many games at once, and reports on them."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Iterable, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import psutil

from tools.bench.connection import Connection
from tools.bench.players import BenchFailed, Duel, Player, Score, SocketPlayer

CONNECT_SECONDS = 10
SETTING_UP_AT_ONCE = 8
WARM_UP_GAMES = 4
SETTLE_SECONDS = 0.1
MEMORY_EVERY = 60

Pair = tuple[Player, Player]


_PARTS = {"web": "web", "postgres": "postgres", "redis": "redis"}


class Usage:
    """The CPU and memory of a local service. `pids` is by role. Beat and the workers count together."""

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


@dataclass(frozen=True)
class Plan:
    """Batches of `games` are played to the end until `shots` are fired. Seating a batch is not measured.

    With `seconds`, each game begins once it is seated, and is replaced when it ends. Measuring begins when
    the last has begun.
    """

    games: int = 16
    think: float = 0
    shots: int = 3000
    seconds: float | None = None
    socket: bool = False


class Meter:
    def __init__(self, usage: Usage | None) -> None:
        self.usage = usage
        self.seconds = self.own_cpu = 0.0
        self.cpu: Counter[str] = Counter()
        self.memory: list[dict[str, float]] = []

    @asynccontextmanager
    async def measuring(self) -> AsyncIterator[None]:
        await asyncio.sleep(SETTLE_SECONDS)
        self._weigh()
        weighing = asyncio.create_task(self._keep_weighing())
        before = self.usage.cpu_seconds() if self.usage else {}
        started, own = time.monotonic(), time.process_time()
        try:
            yield
        finally:
            weighing.cancel()
        self.seconds += time.monotonic() - started
        self.own_cpu += time.process_time() - own
        await asyncio.sleep(SETTLE_SECONDS)  # The last streams are still closing.
        if self.usage:
            self.cpu.update({part: total - before[part] for part, total in self.usage.cpu_seconds().items()})
        self._weigh()

    def _weigh(self) -> None:
        if self.usage:
            self.memory.append(self.usage.megabytes())

    async def _keep_weighing(self) -> None:
        while True:
            await asyncio.sleep(MEMORY_EVERY)
            await asyncio.to_thread(self._weigh)


async def run(url: str, plan: Plan, usage: Usage | None) -> dict[str, Any]:
    try:
        (await asyncio.wait_for(Connection.open(url), CONNECT_SECONDS)).transport.abort()
    except OSError as error:
        raise BenchFailed(f"Nothing answers at {url}: {str(error) or 'timed out'}") from None
    score, meter = Score(), Meter(usage)
    idle: list[Connection] = []
    kind = SocketPlayer if plan.socket else Player
    pairs = [(kind(url, score, idle), kind(url, score, idle)) for _ in range(plan.games)]
    try:
        await _a_few_at_a_time(player.sign_up() for pair in pairs for player in pair)
        await _batch(pairs[:WARM_UP_GAMES], Plan(), Meter(None))
        if plan.seconds:
            return await _for_a_time(pairs, plan, score, meter)
        score.start_again()
        while not meter.seconds or 0 < len(score.delays) < plan.shots:
            await _batch(pairs, plan, meter)
        return _report(plan, score, meter)
    finally:
        for player in chain.from_iterable(pairs):
            player.hang_up()


async def _batch(pairs: list[Pair], plan: Plan, meter: Meter) -> None:
    duels = [Duel(pair) for pair in pairs]
    await _a_few_at_a_time(duel.sit_down() for duel in duels)
    await _a_few_at_a_time(duel.get_ready() for duel in duels)
    async with meter.measuring():
        await asyncio.gather(*(duel.play(plan.think) for duel in duels))
    await _a_few_at_a_time(duel.get_up() for duel in duels)


async def _for_a_time(pairs: list[Pair], plan: Plan, score: Score, meter: Meter) -> dict[str, Any]:
    duels: dict[Pair, Duel] = {}
    seating = asyncio.Semaphore(SETTING_UP_AT_ONCE)
    all_begun = asyncio.get_running_loop().create_future()

    async def keep_playing(pair: Pair) -> None:
        while True:
            async with seating:
                duel = duels[pair] = Duel(pair)
                await duel.sit_down()
                await duel.get_ready()
            if pair is pairs[-1] and not all_begun.done():
                all_begun.set_result(None)
            await duel.play(plan.think)
            await duel.get_up()

    playing = asyncio.gather(*map(keep_playing, pairs))
    try:
        await asyncio.wait([playing, all_begun], return_when=asyncio.FIRST_COMPLETED)
        async with meter.measuring():
            score.start_again()
            await asyncio.wait([playing], timeout=plan.seconds)
            playing.cancel()
        with suppress(asyncio.CancelledError):
            await playing  # It raises what stopped it early.
    finally:
        playing.cancel()
    report = _report(plan, score, meter)
    await _a_few_at_a_time(duel.get_up() for duel in duels.values())
    return report


async def _a_few_at_a_time(steps: Iterable[Awaitable[None]]) -> None:
    remaining = iter(steps)

    async def work() -> None:
        for step in remaining:
            await step

    await asyncio.gather(*(work() for _ in range(SETTING_UP_AT_ONCE)))


def _report(plan: Plan, score: Score, meter: Meter) -> dict[str, Any]:
    delays = sorted(score.delays)

    def delay(share: float) -> float | None:
        return round(delays[math.ceil(share * len(delays)) - 1] * 1000, 2) if delays else None

    def a_shot(seconds: float) -> float | None:
        return round(seconds * 1000 / len(delays), 3) if delays else None

    cpu = {**meter.cpu, "total": sum(meter.cpu.values())}
    return {
        "games": plan.games,
        "think": plan.think,
        "transport": "socket" if plan.socket else "http",
        "games_finished": score.games,
        "shots": len(delays),
        "seconds": round(meter.seconds, 2),
        "shots_per_second": round(len(delays) / meter.seconds, 1),
        "median_ms": delay(0.5),
        "p99_ms": delay(0.99),
        "cpu_ms_per_shot": {part: a_shot(seconds) for part, seconds in cpu.items()} if meter.usage else None,
        "load_cpu_ms_per_shot": a_shot(meter.own_cpu),
        "memory_mb": meter.memory if meter.usage else None,
        "errors": sum(score.errors.values()),
        "errors_by_kind": dict(score.errors),
    }
