"""Which addresses a webhook may call. Nothing here looks a name up or opens a connection."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import httpx

IpAddress = IPv4Address | IPv6Address
Networks = Sequence[IPv4Network | IPv6Network]

_IPV6_INTERNET = ip_network("2000::/3")
# Some versions of Python call these global. 6to4 addresses hold an IPv4 one, which may be private.
_SPECIAL = [ip_network(each) for each in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16")]


class Forbidden(Exception):
    """Says why, in words for the webhook's owner."""


def may_call(address: IpAddress, scheme: str, allowed: Networks) -> bool:
    """`allowed` is the operator's own networks, where plain HTTP will do too."""
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if any(address in network for network in allowed):
        return True
    if address.is_multicast or any(address in network for network in _SPECIAL):
        return False
    return scheme == "https" and address.is_global and (address.version == 4 or address in _IPV6_INTERNET)


def callable_among(addresses: Sequence[str], scheme: str, allowed: Networks) -> list[str]:
    if passed := [each for each in addresses if may_call(ip_address(each), scheme, allowed)]:
        return passed
    raise Forbidden("Only public https addresses are called, unless the operator allows a network.")


def check_url(text: str, allowed: Networks) -> str:
    """The URL as it will be called. A host's name is checked at each call, since its addresses may change."""
    try:
        url = httpx.URL(text)
        host = url.raw_host.decode().removesuffix(".")
        host.encode("idna")  # It refuses a part that is empty or too long.
    except (httpx.InvalidURL, UnicodeError):
        url, host = httpx.URL(), ""
    if url.scheme not in ("http", "https") or not host or "%" in host or not 0 < (url.port or 1) < 2**16:
        raise Forbidden("Give a whole address, like https://example.org/hook.")
    if url.userinfo:
        raise Forbidden("Leave the name and password out of the address. Check the signature instead.")
    if url.scheme == "http" and not allowed:
        raise Forbidden("Use an https address.")
    if known := _without_lookup(host):
        callable_among(known, url.scheme, allowed)
    return str(url)


def _without_lookup(host: str) -> list[str]:
    if host.rpartition(".")[2] == "localhost":
        return ["127.0.0.1", "::1"]
    try:
        # As the resolver reads numbers, to which 0x7f.1 is an address too.
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)]
    except OSError:
        return []
