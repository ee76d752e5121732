"""Addresses, as people type and paste them."""

import re
from typing import NamedTuple
from urllib.parse import quote

import httpx

DEFAULT_URL = "http://127.0.0.1:8000"
API = "/api/v1"

_GAME = re.compile(
    rf"(.+?)(?:{API}|/#)/games/([\w-]+)(?:/(?:record|events|shots|replay|analysis))?/?(?:\?.*)?"
)
_TOURNAMENT = re.compile(rf"(.+?)(?:{API}|/#)/tournaments/([\w-]+)(?:/[\w.]*)?(?:\?.*)?")


class Address(NamedTuple):
    server: str
    id: str


def split_game_url(typed: str) -> Address | None:
    """For a game's address in the API, or its link in the browser client."""
    found = _GAME.fullmatch(typed.strip())
    return Address(found[1], found[2]) if found else None


def split_tournament_url(typed: str) -> Address | None:
    found = _TOURNAMENT.fullmatch(typed.strip())
    return Address(found[1], found[2]) if found else None


def server_url(typed: str) -> str:
    """The service's root, from its address with or without the API's path. `host:port` means HTTP."""
    text = typed.strip()
    try:
        url = httpx.URL(text if "://" in text else f"http://{text}")
        usable = url.scheme in ("http", "https") and re.fullmatch(r"[\w.:-]+", url.host)
    except (httpx.InvalidURL, ValueError):
        usable = None
    if not usable or (url.port or 0) > 65535:
        raise ValueError(f"{typed!r} is not a server's address. Give one like {DEFAULT_URL}.")
    return str(url.copy_with(query=None, fragment=None)).rstrip("/").removesuffix(API)


def segment(name: str) -> str:
    """An id or a username, which must not be able to change the route that it is put in."""
    if not name.strip().strip("."):
        raise ValueError(f"{name!r} is not an id or a username.")
    return quote(name.strip(), safe="")
