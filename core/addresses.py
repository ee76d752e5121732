"""Where a request comes from, for limits. The server has already applied a trusted proxy's headers."""

from contextvars import ContextVar
from ipaddress import IPv6Address, IPv6Network

from django.http import HttpRequest

# That of the request being served, for work that it hands on to a worker.
current_address: ContextVar[str] = ContextVar("current_address", default="")


def address_of(request: HttpRequest) -> str:
    return network_of(request.META.get("REMOTE_ADDR", ""))


def network_of(host: str) -> str:
    """One subscriber has a whole IPv6 /64, so that counts as one address."""
    if ":" not in host:
        return host
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
