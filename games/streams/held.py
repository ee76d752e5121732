"""A request whose reply waits for something to happen."""

import time

from games.streams.bridge import Answer, Bridge
from games.streams.listener import Listener
from games.streams.wire import Reply, Scope


async def hold_request(bridge: Bridge, scope: Scope, first: Answer, listener: Listener) -> Reply:
    """The view's first reply that needs no holding, or things as they are when the time is up."""
    reply, hold, _ = first
    until = time.monotonic() + (listener.hold.seconds or 0)
    while hold and (left := until - time.monotonic()) > 0:
        listener.cursor = hold.cursor
        await listener.wait(min(left, hold.every or left))
        if listener.closed:
            break
        listener.stale = False
        listener.inbox.clear()
        reply, hold, _ = await bridge.ask_again(scope, hold)
    return reply
