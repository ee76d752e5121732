"""JSON documents, one at a time, from a file, standard input or an address."""

import codecs
import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from seabattle_client._addresses import API, split_game_url
from seabattle_client._link import Link
from seabattle_client._verify.nodes import Unreadable, quoted

CHUNK = 1 << 16

# What may stand between records, which come one after another or in a list.
_BETWEEN = " \t\r\n[],"
_LONGEST_TOKEN = len("-Infinity")
_CONTEXT = 30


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
    link = Link(re.sub(r"(://[^/]*).*", r"\1", url), token, retry_for=0)
    with link.http, link.open("GET", url) as response:
        yield from response.iter_bytes(CHUNK)


def documents(chunks: Iterable[bytes]) -> Iterator[Any]:
    """Memory is bounded by the largest record, not by the size of an export."""
    texts, decoder = _decoded(iter(chunks)), json.JSONDecoder(object_pairs_hook=_without_repeats)
    pending, ended = "", False
    while True:
        pending = pending.lstrip(_BETWEEN)
        if ended and not pending:
            return
        try:
            document, end = decoder.raw_decode(pending)
        except json.JSONDecodeError as error:
            # An error at the very end may only mean that the rest is in the next chunk.
            cut = error.msg.startswith("Unterminated") or error.pos >= len(pending) - _LONGEST_TOKEN
            if ended or not cut:
                raise Unreadable(_error_message(error)) from None
            more = next(texts, None)
            pending, ended = pending + (more or ""), more is None
        except (RecursionError, ValueError):
            raise Unreadable("this JSON is nested too deeply, or has too long a number") from None
        else:
            pending = pending[end:]
            yield document


def _error_message(error: json.JSONDecodeError) -> str:
    near = error.doc[max(error.pos - _CONTEXT, 0) : error.pos + _CONTEXT]
    if error.pos == 0:
        return f"a record is JSON, but this starts with: {near}"
    if error.msg.startswith("Unterminated") or error.pos >= len(error.doc.rstrip()):
        return f"the JSON is cut short after: {error.doc.rstrip()[-_CONTEXT:]}"
    return f"this is not JSON ({error.msg}) near: {near}"


def _decoded(chunks: Iterator[bytes]) -> Iterator[str]:
    head = b""
    while len(head) < _CONTEXT and (chunk := next(chunks, None)) is not None:
        head += chunk
    if head.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        raise Unreadable("this is compressed. Unpack it first")
    try:
        yield from codecs.iterdecode(chain([head], chunks), json.detect_encoding(head))
    except UnicodeDecodeError as error:
        raise Unreadable(f"this is not {error.encoding.upper()} text ({error.reason})") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a name given twice, a reader could be shown one value while the other is checked."""
    merged = dict(pairs)
    if len(merged) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise Unreadable(f"an object has the field {quoted(name)} twice")
    return merged
