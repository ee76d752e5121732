"""A request whose reply waits for something to happen."""

import asyncio
import time
from contextlib import nullcontext

from games.streams.bridge import Answer, Bridge
from games.streams.listener import Listener
from games.streams.wire import Reply, Scope


async def hold_request(
    bridge: Bridge, onlookers: asyncio.Semaphore, scope: Scope, first: Answer, listener: Listener
) -> Reply:
    """The view's first reply that needs no holding, or things as they are when the time is up.

    Each shot wakes all who watch, and `onlookers` keeps them from filling the queue that moves wait in.
    """
    reply, hold, _ = first
    until = time.monotonic() + (listener.hold.seconds or 0)
    while hold and (left := until - time.monotonic()) > 0:
        listener.cursor = hold.cursor
        await listener.wait(min(left, hold.every or left))
        async with onlookers if hold.onlooker else nullcontext():
            if listener.closed:
                break
            listener.stale = False
            listener.inbox.clear()
            reply, hold, _ = await bridge.ask_again(scope)
    return reply
