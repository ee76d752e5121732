"""uvicorn's WebSocket, with what it lacks: a bound on how much work one client's bytes can cause at once."""

import asyncio
import logging
import time
from typing import Any

from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from core import asgi
from core.problems import MAX_BODY_BYTES

# Twice a body's limit, so that a body a little too long gets a reply, and not a close.
MAX_MESSAGE_BYTES = 2 * MAX_BODY_BYTES
PING_EVERY = 10
PONG_WITHIN = 20
# One read from the network can hold 40,000 frames. They are parsed a slice at a time, as they are wanted.
SLICE_BYTES = 2048
# Pings, pongs and the parts of a split message never reach the application, so it cannot pace them.
MAX_SPARE_FRAMES = 200
SPARE_FRAMES_IN = 10

# uvicorn would log each socket's address with its query, where a careless client may have put a token.
_logger = logging.getLogger(__name__)
_logger.setLevel(logging.WARNING)


class SocketProtocol(WebSocketsSansIOProtocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.logger = self.conn.logger = _logger
        self._unparsed = bytearray()
        self._spare_frames = 0
        self._counting_since = time.monotonic()

    def data_received(self, data: bytes) -> None:
        self._unparsed += data
        self._parse()

    async def receive(self) -> Any:
        self._parse()
        return await self.queue.get()

    async def send(self, message: Any) -> None:
        """Waits while the reader is behind, so that nothing piles up for it here, but not for ever."""
        if not self.writable.is_set():
            try:
                await asyncio.wait_for(self.writable.wait(), asgi.STALLED_AFTER)
            except TimeoutError:
                raise ClientDisconnected from None
        if self.close_sent or self.transport.is_closing():
            raise ClientDisconnected  # uvicorn takes this for a fault of the application's.
        await super().send(message)
        if self.close_sent:
            self._parse()  # The client's own close frame may be among what is waiting.

    def on_task_complete(self, task: Any) -> None:
        super().on_task_complete(task)
        if not self.writable.is_set():
            self.transport.abort()  # A close would wait for a reader that has stopped.

    def handle_ping(self) -> None:
        if self._spare_frame():
            super().handle_ping()

    def handle_pong(self, event: Any) -> None:
        if self._spare_frame():
            super().handle_pong(event)

    def handle_cont(self, event: Any) -> None:
        if self._spare_frame():
            super().handle_cont(event)

    def send_receive_event_to_app(self) -> None:
        if not self.close_sent or self._spare_frame():
            super().send_receive_event_to_app()

    def _parse(self) -> None:
        while self._unparsed and (self.queue.empty() or self.close_sent) and not self.transport.is_closing():
            part = bytes(self._unparsed[:SLICE_BYTES])
            del self._unparsed[:SLICE_BYTES]
            super().data_received(part)
        # Reading stops while anything waits, and goes on when what was waiting held no whole message.
        waiting = bool(self._unparsed) or not (self.queue.empty() or self.close_sent)
        if waiting != self.read_paused and not self.transport.is_closing():
            self.read_paused = waiting
            (self.transport.pause_reading if waiting else self.transport.resume_reading)()

    def _spare_frame(self) -> bool:
        if (now := time.monotonic()) > self._counting_since + SPARE_FRAMES_IN:
            self._spare_frames, self._counting_since = 0, now
        self._spare_frames += 1
        if self._spare_frames == MAX_SPARE_FRAMES + 1:
            cut_off: Any = {"type": "websocket.disconnect", "code": 1006, "flooded": True}
            self.queue.put_nowait(cut_off)
            self.transport.abort()
        return not self.transport.is_closing()
