"""A long reply, made a part at a time and only as fast as its reader takes it."""

import asyncio
from collections.abc import Awaitable, Callable

from games.streams.wire import Reply, Send, write


async def send_download(
    head: Reply, next_part: Callable[[], Awaitable[bytes]], hang_up: "asyncio.Future[object]", send: Send
) -> None:
    """If a part fails, the reply is cut off without its end, so that the reader can tell."""
    await send({"type": "http.response.start", "status": head.status, "headers": head.headers})
    while not hang_up.done() and (part := await next_part()):
        await write(send, part)
    await write(send, b"", more=False)
