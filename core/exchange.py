"""What a view tells the router beside its reply: to hold or stream it, and how the request went."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.http import HttpRequest

ENVIRON_KEY = "seabattle.exchange"


@dataclass(frozen=True, slots=True)
class Hold:
    """Ask the view again when `topic`'s log passes `cursor`, or the token may have stopped working."""

    topic: str | None
    cursor: int
    account_id: str | None
    token_id: str | None
    # How long a request may be held. None makes it a stream.
    seconds: float | None = None
    # Ask again this often, woken or not.
    every: float | None = None
    # The game in which this stream is its player's presence.
    presence_in: str | None = None
    # Its caller does not play in the game, and so can wait their turn.
    onlooker: bool = False
    # The reply that it waits for is the log's next events, and nothing else.
    for_events: bool = False
    # The log goes on past this reply.
    more: bool = False


@dataclass(slots=True)
class Exchange:
    """Passed along with one call to a view. `again` marks every call but the client's own."""

    again: bool = False
    # It stands for a WebSocket's `hello`.
    hello: bool = False
    request_id: str | None = None
    hold: Hold | None = None
    # The reply's body, in parts. Each may be made on another thread, so none may leave a query open.
    download: Iterator[bytes] | None = None
    # Whose token it came with.
    account_id: str | None = None
    # A move that others are told of, which counts against no share.
    advanced_a_game: bool = False
    # A move in a slow game or one with no timer, which can wait with other requests.
    unhurried: bool = False
    # Its caller asks as fast as it is answered, as a bot in a tournament does, and so gets a lane apart.
    bulk: bool = False
    # In a way that any other request might meet too, unlike one row's lock.
    database_failed: bool = False


def exchange_of(request: HttpRequest) -> Exchange:
    return request.META.get(ENVIRON_KEY) or Exchange()
