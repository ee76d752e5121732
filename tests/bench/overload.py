"""Far more requests than the service can take, and then ordinary play: `python -m tests.bench.overload`."""

import asyncio
import time
from collections import Counter

import uvloop

from tests.bench.rig import percentile, service
from tools.bench import load
from tools.bench.connection import Connection

CONNECTIONS = 3000
SECONDS = 15


async def flood(url, token, game):
    """Half read a game and half start one, each again as soon as it is answered or told that it may."""
    answers, waits, until = Counter(), [], time.monotonic() + SECONDS

    async def keep_asking(method, path):
        connection = await Connection.open(url)
        while (sent := time.monotonic()) < until:
            response = await connection.request(method, path, token)
            waits.append(time.monotonic() - sent)
            answers[method, response.status, response.retry_after] += 1
            await asyncio.sleep(response.retry_after or 0)
        connection.transport.abort()

    requests = [("GET", f"/games/{game}"), ("POST", "/games")] * (CONNECTIONS // 2)
    await asyncio.gather(*(keep_asking(*request) for request in requests))
    print("(method, status, Retry-After):", dict(sorted(answers.items())))
    print(f"waited for an answer, s: median {percentile(waits, 0.5):.2f}, longest {max(waits):.2f}")


def main():
    with service() as (running, api):
        guest = api.guest()
        for _ in range(3):
            uvloop.run(flood(running.url, guest.token, guest.create()))
            after = uvloop.run(load.run(running.url, load.Plan(16, shots=1000), None))
            print(
                "straight afterwards:", {key: after[key] for key in ("shots_per_second", "p99_ms", "errors")}
            )


if __name__ == "__main__":
    main()
