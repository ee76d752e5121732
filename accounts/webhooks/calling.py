"""One signed POST, to an address that the guard has passed. It uses no database."""

import asyncio
import hmac
import socket
import ssl
import time
from base64 import b64decode, b64encode
from functools import cache
from typing import NamedTuple

import httpx
from django.conf import settings

from accounts.webhooks.guard import Forbidden, callable_among

SECRET_PREFIX = "whsec_"
CONNECT_SECONDS = 3
ANSWER_SECONDS = 5


class Call(NamedTuple):
    url: str
    secret: str
    message_id: str
    body: bytes


class Outcome(NamedTuple):
    """`error` is None if the receiver took it."""

    response_status: int | None
    error: str | None


def make_call(call: Call) -> Outcome:
    """The name is looked up once, and the connection is made to an address from that very answer."""
    url = httpx.URL(call.url)
    try:
        found = socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
        addresses = callable_among([str(each[4][0]) for each in found], url.scheme, settings.WEBHOOK_NETWORKS)
        status = asyncio.run(_post(call, url, addresses))
    except Forbidden as refusal:
        return Outcome(None, str(refusal))
    except socket.gaierror:
        return Outcome(None, "The host's name could not be looked up.")
    except (TimeoutError, httpx.TimeoutException):
        return Outcome(None, f"There was no answer in {ANSWER_SECONDS} s.")
    except (httpx.HTTPError, OSError) as error:
        untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
        return Outcome(None, "Its certificate is not trusted." if untrusted else "The connection failed.")
    if httpx.codes.is_success(status):
        return Outcome(status, None)
    advice = " No redirect is followed." if httpx.codes.is_redirect(status) else ""
    return Outcome(status, f"The answer was {status}.{advice}")


def signed_headers(call: Call, now: int) -> dict[str, str]:
    """By the Standard Webhooks specification."""
    key = b64decode(call.secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{call.message_id}.{now}.".encode() + call.body, "sha256")
    return {
        "webhook-id": call.message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }


async def _post(call: Call, url: httpx.URL, addresses: list[str]) -> int:
    """One limit covers it all, since a receiver can send a byte at a time. Its body is never read."""
    headers = {
        "Host": url.netloc.decode(),
        "Content-Type": "application/json",
        "User-Agent": f"SeaBattle/{settings.VERSION}",
        **signed_headers(call, int(time.time())),
    }
    timeout, name = httpx.Timeout(None, connect=CONNECT_SECONDS), {"sni_hostname": url.raw_host.decode()}
    # A proxy from the environment would choose the address itself.
    client = httpx.AsyncClient(verify=_trust(), trust_env=False, timeout=timeout)
    async with asyncio.timeout(ANSWER_SECONDS), client:
        while True:
            target = url.copy_with(host=addresses.pop(0))
            request = client.build_request(
                "POST", target, content=call.body, headers=headers, extensions=name
            )
            try:
                response = await client.send(request, stream=True)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if not addresses:
                    raise
            else:
                await response.aclose()
                return response.status_code


@cache
def _trust() -> ssl.SSLContext:
    return httpx.create_ssl_context()
