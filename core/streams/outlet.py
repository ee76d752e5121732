"""Where a request's answer goes. HTTP and the WebSocket each have one kind of outlet, and share the rest."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Protocol

from core.asgi import Reply
from core.streams.listener import Batch


class Outlet(Protocol):
    """A request ends in `reply`, in `download`, or in a stream: `open`, any `write`s, and `end`."""

    def hang_up(self) -> "asyncio.Future[Any]":
        """Done once the client wants no more. Whoever asks for it cancels it when the answer is over."""

    async def reply(self, reply: Reply) -> None: ...

    async def download(self, head: Reply, next_part: Callable[[], Awaitable[bytes]]) -> None:
        """`next_part` gives nothing after the last."""

    async def open(self, first: Reply) -> None: ...

    async def write(self, batches: Sequence[Batch]) -> None: ...

    async def keep_alive(self) -> float:
        """Shows a silent stream's reader that it is still open. Gives the seconds until the next call."""

    async def end(self, why: Reply | None) -> None:
        """`why` is the view's last word: a refusal, or 204 after a game's last event.

        With none, the service has dropped the stream, and its reader should come back.
        """
