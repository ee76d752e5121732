"""One signed POST, to an address that the guard has passed. It uses no database."""

import asyncio
import hmac
import socket
import ssl
import time
from base64 import b64decode, b64encode
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import h11
import httpx
from django.conf import settings
from django.utils.http import parse_http_date_safe

from accounts.webhooks.guard import Forbidden, callable_among

SECRET_PREFIX = "whsec_"
CONNECT_SECONDS = 3
ANSWER_SECONDS = 15
MAX_HEAD_BYTES = 32 * 1024
# One a second, for as long as a call may take.
MOST_INTERIM_REPLIES = 15


class TooMuch(Exception):
    """The receiver has sent more than any answer needs."""


class Call(NamedTuple):
    url: str
    secret: str
    message_id: str
    body: bytes


class Outcome(NamedTuple):
    """`error` is None if the receiver took it."""

    response_status: int | None
    error: str | None
    retry_after: float = 0


def make_call(call: Call) -> Outcome:
    """The name is looked up once, and the connection is made to an address from that very answer."""
    url = httpx.URL(call.url)
    try:
        found = socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
        addresses = callable_among([str(each[4][0]) for each in found], url.scheme, settings.WEBHOOK_NETWORKS)
        response = asyncio.run(_post(call, url, addresses))
    except Forbidden as refusal:
        return Outcome(None, str(refusal))
    except socket.gaierror:
        return Outcome(None, "The host's name could not be looked up.")
    except TimeoutError:
        return Outcome(None, f"There was no answer in {ANSWER_SECONDS} s.")
    except TooMuch:
        most = f"{MAX_HEAD_BYTES // 1024} KiB of headers, or {MOST_INTERIM_REPLIES} interim replies"
        return Outcome(None, f"It sent over {most}.")
    except ssl.SSLCertVerificationError:
        return Outcome(None, "Its certificate is not trusted.")
    except (h11.ProtocolError, OSError):
        return Outcome(None, "The connection failed.")
    status = response.status_code
    if httpx.codes.is_success(status):
        return Outcome(status, None)
    advice = " No redirect is followed." if httpx.codes.is_redirect(status) else ""
    return Outcome(status, f"The answer was {status}.{advice}", _asked_to_wait(response))


def signed_headers(call: Call, now: int) -> dict[str, str]:
    """By the Standard Webhooks specification."""
    key = b64decode(call.secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{call.message_id}.{now}.".encode() + call.body, "sha256")
    return {
        "webhook-id": call.message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }


async def _post(call: Call, url: httpx.URL, addresses: list[str]) -> h11.Response:
    """One limit covers it all, since a receiver can send a byte at a time. Its body is never read."""
    headers = {
        "Host": url.netloc.decode(),
        "Content-Type": "application/json",
        "Content-Length": str(len(call.body)),
        "Connection": "close",
        "User-Agent": f"SeaBattle/{settings.VERSION}",
        **signed_headers(call, int(time.time())),
    }
    # h11 and not httpx's client, which reads interim replies such as `102 Processing` without end.
    http = h11.Connection(h11.CLIENT, MAX_HEAD_BYTES)
    request = h11.Request(method="POST", target=url.raw_path, headers=list(headers.items()))
    async with asyncio.timeout(ANSWER_SECONDS):
        reader, writer = await _connect(url, addresses)
        try:
            writer.writelines(http.send(part) or b"" for part in (request, h11.Data(call.body)))
            return await _read_head(http, reader)
        finally:
            writer.transport.abort()


async def _connect(url: httpx.URL, addresses: list[str]) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    port = url.port or (443 if url.scheme == "https" else 80)
    tls: dict[str, Any] = (
        {"ssl": _trust(), "server_hostname": url.raw_host.decode()} if url.scheme == "https" else {}
    )
    for address in addresses[:-1]:
        with suppress(OSError):
            return await asyncio.wait_for(asyncio.open_connection(address, port, **tls), CONNECT_SECONDS)
    return await asyncio.open_connection(addresses[-1], port, **tls)


async def _read_head(http: h11.Connection, reader: asyncio.StreamReader) -> h11.Response:
    room, interim = MAX_HEAD_BYTES, 0
    while not isinstance(event := http.next_event(), h11.Response):
        if isinstance(event, h11.InformationalResponse):
            interim += 1
        elif room:
            http.receive_data(data := await reader.read(room))
            room -= len(data)
            continue
        if interim > MOST_INTERIM_REPLIES or event is h11.NEED_DATA:
            raise TooMuch
    return event


def _asked_to_wait(response: h11.Response) -> float:
    """`Retry-After` has seconds, or a date."""
    asked = dict(response.headers).get(b"retry-after", b"").decode("latin-1")
    if asked.isdecimal():
        return float(asked)
    return max((parse_http_date_safe(asked) or 0) - time.time(), 0)


@cache
def _trust() -> ssl.SSLContext:
    return httpx.create_ssl_context()
