"""HTTP to one server: its address, the token, retries, pages, streams and errors."""

import json
import math
import re
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx
from httpx_sse import EventSource

from seabattle_client import errors
from seabattle_client._addresses import API, server_url
from seabattle_client._decoding import decode, field_of
from seabattle_client._retries import FIRST_PAUSE, Retries
from seabattle_client.errors import BadReply, SeaBattleError, Unreachable

LONGEST_WAIT = 30
READ_SECONDS = 25
# A stream writes every 10 s at least, so this much silence means a dead connection.
STREAM_SILENCE_SECONDS = 15
CONNECT_SECONDS = 5

# A timer, the opponent or staff acted while the player was thinking.
OVERTAKEN = (errors.StaleShot, errors.GameOver, errors.AlreadyReady, errors.Paused)

_BY_CODE = {kind.code: kind for kind in errors.ApiError.__subclasses__()}
# A proxy in front of the service gives these with a page of its own.
_FROM_PROXIES = {429: "rate_limited", 502: "unavailable", 503: "unavailable", 504: "unavailable"}
_FROM_OAUTH = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNAUTHORIZED)


def parse(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise BadReply("The answer is not JSON. Check the server's address.") from error


class Link:
    def __init__(self, url: str, token: str | None, retry_for: float, root: str = API) -> None:
        self.url = server_url(url)
        self._api = self.url + root
        self.token = token and token.strip()
        if self.token and not re.fullmatch(r"[!-~]+", self.token):
            raise ValueError("That is not a token: a token is one word of ASCII.")
        self.retry_for = retry_for
        self.http = httpx.Client(headers={"User-Agent": "seabattle-client"})

    def send(self, method: str, path: str, *, repeatable: bool = True, **request: Any) -> Any:
        """The reply's JSON. `repeatable` says that carrying the request out twice does no harm."""
        retries = Retries(self.retry_for, repeatable=repeatable)
        while True:
            try:
                return self.send_once(method, path, **request)
            except SeaBattleError as error:
                retries.wait_or_raise(error)

    def send_once(
        self, method: str, path: str, *, read: Callable[[bytes], Any] = parse, **request: Any
    ) -> Any:
        with self.open(method, self._api + path, **request) as response:
            return read(content) if (content := response.read()) else None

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
        retries, begun = Retries(self.retry_for), False
        while True:
            try:
                with self.open("GET", self._api + path, query=query) as response:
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
        retries, accept = Retries(self.retry_for), {"Accept": "text/event-stream"}
        while True:
            try:
                asked = {**query, "after": after}
                with self.open(
                    "GET", self._api + path, query=asked, headers=accept, silence=STREAM_SILENCE_SECONDS
                ) as response:
                    if response.status_code == HTTPStatus.NO_CONTENT:
                        return
                    if accept["Accept"] not in response.headers.get("Content-Type", ""):
                        raise BadReply(f"{response.url} did not answer with a stream of events.")
                    retries = Retries(self.retry_for)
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
        form: Mapping[str, str] | None = None,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        anonymous: bool = False,
        silence: float = READ_SECONDS,
    ) -> Iterator[httpx.Response]:
        """A successful reply whose body is still to be read."""
        given = {name: value for name, value in (query or {}).items() if value is not None}
        authorization = {"Authorization": f"Bearer {self.token}"} if self.token and not anonymous else {}
        held = min(float(given.get("wait", 0)), LONGEST_WAIT)
        try:
            with self.http.stream(
                method,
                url,
                json=body,
                data=form,
                params=given or None,
                headers={**authorization, **(headers or {})},
                timeout=httpx.Timeout(silence + held, connect=CONNECT_SECONDS),
            ) as response:
                if not response.is_success:
                    response.read()
                    raise _error_for(response)
                yield response
        except httpx.RequestError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise Unreachable(f"No answer from {self.url}: {cause}.") from error


def _error_for(response: httpx.Response) -> SeaBattleError:
    """The exception for a reply that is not a success."""
    status = response.status_code
    try:
        problem = response.json()
    except ValueError:
        problem = None
    if not (isinstance(problem, dict) and isinstance(problem.get("code"), str)):
        if (
            isinstance(problem, dict)
            and "error" in problem
            and "/oauth/" in response.url.path
            and status in _FROM_OAUTH
        ):
            return errors.SignInRefused(
                problem["error"], problem.get("error_description") or problem["error"]
            )
        answered = f"{response.url} answered {status}"
        if response.has_redirect_location:
            return BadReply(f"{answered}, and points to {response.headers['Location']}. Use that.")
        if status not in _FROM_PROXIES:
            return BadReply(f"{answered}, and not as Sea Battle does. Check the address.")
        problem = {"code": _FROM_PROXIES[status], "detail": f"{answered} {HTTPStatus(status).phrase}."}
    error = _BY_CODE.get(problem["code"], errors.ApiError)(problem.get("detail", problem["code"]))
    error.code, error.status, error.limit = problem["code"], status, problem.get("limit")
    error.errors = tuple(decode(errors.FieldError, entry) for entry in problem.get("errors") or ())
    error.until = decode(datetime, problem["until"]) if problem.get("until") else None
    error.retry_after = _seconds(response.headers.get("Retry-After", ""))
    return error


def _seconds(retry_after: str) -> float | None:
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - datetime.now(UTC).timestamp()
        except ValueError:
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
