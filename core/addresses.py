"""Where a request comes from, for limits. The server has already applied a trusted proxy's headers."""

from contextvars import ContextVar
from ipaddress import IPv6Address, IPv6Network

from django.http import HttpRequest
from django.utils.crypto import salted_hmac

ADDRESS_KEY_LENGTH = 16

# That of the request being served, for work that it hands on to a worker.
current_address: ContextVar[str] = ContextVar("current_address", default="")


def address_of(request: HttpRequest) -> str:
    return network_of(request.META.get("REMOTE_ADDR", ""))


def address_key(address: str) -> str:
    """What is stored in place of an address. It is the same for the same one, and does not say which."""
    return salted_hmac("address", address).hexdigest()[:ADDRESS_KEY_LENGTH] if address else ""


def network_of(host: str) -> str:
    """One subscriber has a whole IPv6 /64, so that counts as one address."""
    if ":" not in host:
        return host
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
