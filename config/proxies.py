"""Taking the client's address and scheme from a trusted proxy's headers."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from core.asgi import Receive, Scope, Send

ADDRESSES_REMEMBERED = 4096

App = Callable[[Scope, Receive, Send], Awaitable[None]]


class BehindProxies:
    """uvicorn's own would pass over any client in a trusted network, and believe what that client wrote."""

    def __init__(self, app: App, proxies: Sequence[object]) -> None:
        self._app = app
        self._peers = [ip_network(str(proxy)) for proxy in proxies]
        # A private network that holds a proxy may hold players too, so it vouches for no further hop.
        self._hops = [each for each in self._peers if each.num_addresses == 1 or _is_public(each[0])]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        peer = _address(scope["client"][0]) if scope.get("client") else None
        if peer and any(peer in network for network in self._peers):
            if client := self._client(_listed(scope, b"x-forwarded-for")):
                scope["client"] = (str(client), 0)
            if (scheme := _listed(scope, b"x-forwarded-proto")[-1]) in ("http", "https"):
                scope["scheme"] = scheme
        await self._app(scope, receive, send)

    def _client(self, chain: list[str]) -> IPv4Address | IPv6Address | None:
        """Each proxy adds its peer at the end. What comes before the first stranger is their own writing."""
        client = None
        for hop in map(_address, reversed(chain)):
            client = hop or client
            if not (hop and any(hop in network for network in self._hops)):
                break
        return client


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    return address.is_global and not address.is_unspecified


def _listed(scope: Scope, header: bytes) -> list[str]:
    values = b",".join(value for name, value in scope["headers"] if name == header)
    return [value.strip() for value in values.decode("latin-1").split(",")]


@lru_cache(ADDRESSES_REMEMBERED)
def _address(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add a port. To a server that listens on `::`, the peer 10.0.0.1 is ::ffff:10.0.0.1."""
    for host in (text.strip("[]"), text.rpartition(":")[0].strip("[]")):
        with suppress(ValueError):
            address = ip_address(host)
            return (address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address
    return None
