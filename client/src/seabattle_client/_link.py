"""HTTP to one server: its address, the token, retries, pages and streams."""

import json
import re
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx
from httpx_sse import EventSource

from seabattle_client._addresses import API, server_url
from seabattle_client._decoding import field_of
from seabattle_client._refusals import refusal
from seabattle_client._retries import FIRST_PAUSE, Retries
from seabattle_client.errors import BadReply, SeaBattleError, Unreachable

LONGEST_WAIT = 30
# A stream writes every 10 s at least, so this much silence means a dead connection.
SILENCE = 25
CONNECT_SECONDS = 5


def parse(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise BadReply("The answer is not JSON. Check the server's address.") from error


class Link:
    def __init__(self, url: str, token: str | None, patience: float) -> None:
        self.url = server_url(url)
        self.token = token and token.strip()
        if self.token and not re.fullmatch(r"[!-~]+", self.token):
            raise ValueError("That is not a token: a token is one word of ASCII.")
        self.patience = patience
        self.http = httpx.Client(headers={"User-Agent": "seabattle-client"})

    def send(self, method: str, path: str, *, repeatable: bool = True, **request: Any) -> Any:
        """The reply's JSON. `repeatable` says that carrying the request out twice does no harm."""
        retries = Retries(self.patience, repeatable=repeatable)
        while True:
            try:
                return self.send_once(method, path, **request)
            except SeaBattleError as error:
                retries.wait_or_raise(error)

    def send_once(self, method: str, path: str, **request: Any) -> Any:
        with self.open(method, self.url + API + path, **request) as response:
            return parse(content) if (content := response.read()) else None

    def pages(self, path: str, **query: Any) -> Iterator[Any]:
        while True:
            page = self.send("GET", path, query=query)
            yield from field_of(page, "results")
            if not page["next"]:
                return
            # Only its query: behind a proxy `next` may name another host, which must not get the token.
            query = dict(parse_qsl(urlsplit(page["next"]).query))

    def lines(self, path: str, **query: Any) -> Generator[Any]:
        """The JSON on each line of a download. Once one has been given, a retry would give it twice."""
        retries, begun = Retries(self.patience), False
        while True:
            try:
                with self.open("GET", self.url + API + path, query=query) as response:
                    for line in response.iter_lines():
                        begun = True
                        yield parse(line)
                return
            except SeaBattleError as error:
                if begun:
                    raise
                retries.wait_or_raise(error)

    def follow(self, path: str, after: int | None, **query: Any) -> Generator[Any]:
        """Each event of a log once, in order, across any number of connections."""
        retries, accept = Retries(self.patience), {"Accept": "text/event-stream"}
        while True:
            try:
                asked = {**query, "after": after}
                with self.open("GET", self.url + API + path, query=asked, headers=accept) as response:
                    if response.status_code == HTTPStatus.NO_CONTENT:
                        return
                    if accept["Accept"] not in response.headers.get("Content-Type", ""):
                        raise BadReply(f"{response.url} did not answer with a stream of events.")
                    retries = Retries(self.patience)
                    for message in EventSource(response).iter_sse():
                        if message.data:
                            event = parse(message.data)
                            after = event["id"]
                            yield event
                time.sleep(FIRST_PAUSE)
            except SeaBattleError as error:
                retries.wait_or_raise(error)

    @contextmanager
    def open(
        self,
        method: str,
        url: str,
        *,
        body: Any = None,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        anonymous: bool = False,
    ) -> Iterator[httpx.Response]:
        """A successful reply whose body is still to be read."""
        given = {name: value for name, value in (query or {}).items() if value is not None}
        signed = {"Authorization": f"Bearer {self.token}"} if self.token and not anonymous else {}
        held = min(float(given.get("wait", 0)), LONGEST_WAIT)
        try:
            with self.http.stream(
                method,
                url,
                json=body,
                params=given or None,
                headers={**signed, **(headers or {})},
                timeout=httpx.Timeout(SILENCE + held, connect=CONNECT_SECONDS),
            ) as response:
                if not response.is_success:
                    response.read()
                    raise refusal(response)
                yield response
        except httpx.RequestError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise Unreachable(f"No answer from {self.url}: {cause}.") from error
