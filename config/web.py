"""uvicorn, set up for many long-lived connections."""

import resource
import socket
from contextlib import suppress
from ipaddress import IPv4Network

import uvicorn
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from accounts.authentication import stopped_tokens
from accounts.online import note_seen
from config.http_protocol import HttpProtocol
from core.streams.backend import Backend
from core.streams.router import Router
from games.play import heartbeat, presence
from games.play.log import logs_ahead

# A peer that acknowledges nothing for this long is dropped. With a stream's comments, that is how a
# connection that died without a word, or a reader that has stopped, is found.
SILENT_PEER_MILLISECONDS = 30_000


class Server(uvicorn.Server):
    def __init__(self, router: Router) -> None:
        self._router = router
        super().__init__(
            uvicorn.Config(
                router,
                interface="asgi3",
                lifespan="on",
                http=HttpProtocol,
                ws="none",
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=bool(settings.TRUSTED_PROXIES),
                forwarded_allow_ips=_in_both_families(settings.TRUSTED_PROXIES),
                timeout_keep_alive=75,
                timeout_graceful_shutdown=3,
            )
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._router.begin_shutdown()
        await super().shutdown(sockets)


def _in_both_families(proxies: list[str]) -> list[str]:
    """To a server that listens on `::`, the IPv4 peer 10.0.0.1 is ::ffff:10.0.0.1."""
    both = list(proxies)
    for proxy in proxies:
        with suppress(ValueError):
            network = IPv4Network(proxy)
            both.append(f"::ffff:{network.network_address}/{96 + network.prefixlen}")
    return both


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


def make_router() -> Router:
    return Router(
        get_wsgi_application(), Backend(heartbeat.beat, presence, logs_ahead, stopped_tokens, note_seen)
    )
