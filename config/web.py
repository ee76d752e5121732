"""uvicorn, set up for many long-lived connections."""

import asyncio
import resource
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

import uvicorn
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from accounts.authentication import stopped_tokens
from accounts.online import note_seen
from config.proxies import BehindProxies
from core.backend import Backend
from core.server import socket_protocol
from core.server.http_protocol import HttpProtocol
from core.server.router import Router
from core.streams.responder import Responder
from core.websocket.connection import LAST_WORDS_SECONDS
from games.play import heartbeat, presence
from games.play.log import logs_ahead

# A peer that acknowledges nothing for this long is dropped. With a stream's comments, that is how a
# connection that died without a word, or a reader that has stopped, is found.
SILENT_PEER_MILLISECONDS = 30_000
# How long a stopping process goes on answering while its `/readyz` fails, for a balancer to notice.
# Our clients keep an idle connection no longer, so none of theirs is closed under a request.
NOTICE_SECONDS = 5


class Server(uvicorn.Server):
    def __init__(self, router: Router) -> None:
        self._router = router
        self.in_a_hurry = False
        super().__init__(
            uvicorn.Config(
                BehindProxies(router, settings.TRUSTED_PROXIES) if settings.TRUSTED_PROXIES else router,
                interface="asgi3",
                lifespan="on",
                http=HttpProtocol,
                ws=socket_protocol.SocketProtocol,
                ws_max_size=socket_protocol.MAX_MESSAGE_BYTES,
                ws_ping_interval=socket_protocol.PING_EVERY,
                ws_ping_timeout=socket_protocol.PONG_WITHIN,
                # It would take memory for each socket, and CPU for each reader of an event.
                ws_per_message_deflate=False,
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=False,
                timeout_keep_alive=75,
                timeout_graceful_shutdown=3,
            )
        )

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """A second signal cuts a drain short."""
        self.in_a_hurry = self.should_exit
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if await self._router.begin_shutdown():
            draining = asyncio.create_task(self._drain())
            await _until(lambda: draining.done() or self.in_a_hurry)
            draining.cancel()
        self._stop_accepting()
        hub = self._router.hub
        hub.close()
        # uvicorn would close each socket at once, with its requests unanswered.
        stop = time.monotonic() + LAST_WORDS_SECONDS
        await _until(lambda: not hub.listeners or time.monotonic() > stop)
        await super().shutdown(sockets)

    async def _drain(self) -> None:
        # uvicorn's own `timeout_lame_duck` does this much, but leaves no time afterwards for streams.
        self.server_state.lame_duck = True  # Each reply now closes its connection.
        for connection in list(self.server_state.connections):
            connection.retire(within=NOTICE_SECONDS)
        await asyncio.sleep(NOTICE_SECONDS)
        self._stop_accepting()  # A proxy that checks nothing now has to try another process.
        await self._router.handover.send_everyone_away()

    def _stop_accepting(self) -> None:
        for server in self.servers:
            server.close()


async def _until(done: Callable[[], bool]) -> None:
    while not done():  # noqa: ASYNC110
        await asyncio.sleep(0.02)


def allow_many_connections() -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


def listen(host: str, port: int) -> socket.socket:
    allow_many_connections()
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listening = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, SILENT_PEER_MILLISECONDS)
    return listening


def make_router(router: type[Router] = Router, responder: type[Responder] = Responder) -> Router:
    backend = Backend(
        heartbeat.beat, presence, logs_ahead, stopped_tokens, note_seen, heartbeat.rehearse_a_move
    )
    return router(get_wsgi_application(), backend, responder)
