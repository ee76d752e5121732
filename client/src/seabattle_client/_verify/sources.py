"""The bytes of a file, of standard input or at an address."""

import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from seabattle_client._addresses import API, split_game_url
from seabattle_client._link import Link

CHUNK = 1 << 16


def chunks_of(source: str, token: str | None) -> Iterator[bytes]:
    if re.match(r"https?://", source, re.IGNORECASE):
        yield from _download(source.strip(), token)
        return
    with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as file:
        while chunk := file.read(CHUNK):
            yield chunk


def _download(url: str, token: str | None) -> Iterator[bytes]:
    if game := split_game_url(url):
        url = f"{game.server}{API}/games/{game.id}/record"
    link = Link(re.sub(r"(://[^/]*).*", r"\1", url), token, patience=0)
    with link.http, link.open("GET", url) as response:
        yield from response.iter_bytes(CHUNK)
