"""Whose turn a request takes, told from its head alone, before it has a thread."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cachetools import LRUCache
from django.urls import Resolver404

from core.addresses import network_of
from core.api.callers import bearer_secret
from core.api.gateway import route_of
from core.api.routes import Operation, Route
from core.asgi import Scope
from core.ids import digest

TOKENS_REMEMBERED = 100_000


class Requester(NamedTuple):
    """`caller` is an account's id, or stands for all at `address` whose account is not known."""

    caller: str
    address: str
    is_account: bool = False


class RequestHead(NamedTuple):
    """`lane` is its `Operation`'s. Pages have none, and their tokens are passed over."""

    requester: Requester
    lane: str | None
    game_id: str | None
    token_hash: str | None
    token_is_new: bool = False
    may_draft: bool = False


class Requesters:
    """Remembers whose token is whose, for taking turns alone: every request is still authenticated."""

    def __init__(self) -> None:
        self._accounts: LRUCache[str, str] = LRUCache(TOKENS_REMEMBERED)

    def head(self, scope: Scope) -> RequestHead:
        address = network_of(scope["client"][0]) if scope.get("client") else ""
        operation, game_id = _route(scope)
        lane = operation.lane if operation else None
        header = next((value for name, value in scope["headers"] if name == b"authorization"), b"")
        if not (operation and (secret := bearer_secret(header.decode("latin-1")))):
            return RequestHead(Requester(f"no token at {address}", address), lane, game_id, None)
        token_hash = digest(secret)
        if account_id := self._accounts.get(token_hash):
            return RequestHead(
                Requester(account_id, address, True), lane, game_id, token_hash, may_draft=operation.may_draft
            )
        # Tokens cost nothing to make up, so until one has worked it earns no share of its own.
        return RequestHead(Requester(f"a new token at {address}", address), lane, game_id, token_hash, True)

    def learn(self, token_hash: str, account_id: str | None) -> None:
        if account_id:
            self._accounts[token_hash] = account_id
        else:
            self._accounts.pop(token_hash, None)


@contextmanager
def counted(by_address: Counter[str], requester: Requester) -> Iterator[None]:
    """One more at its address, for as long as the block lasts. An address with none is forgotten."""
    by_address[requester.address] += 1
    try:
        yield
    finally:
        by_address[requester.address] -= 1
        if not by_address[requester.address]:
            del by_address[requester.address]


def _route(scope: Scope) -> tuple[Operation | None, str | None]:
    try:
        match = route_of(scope["path"].rstrip("/"))
    except Resolver404:
        return None, None
    view: type = getattr(match.func, "view_class", object)
    if not issubclass(view, Route):
        return None, None
    return view.operation_for(scope["method"]), match.kwargs.get("game_id")
