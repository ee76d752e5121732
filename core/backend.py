"""What the router needs of the database. `config.web` supplies it, so that no model is imported here."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, Protocol


class Stalled(NamedTuple):
    """Requests to a game with a token that may be a player's. The times are `time.monotonic`'s."""

    game_id: str
    token_hash: str
    since: float
    until: float


class PresenceStore(Protocol):
    def open_stream(self, stream_id: str, game_id: str, account_id: str, process_id: str) -> None: ...
    def close_stream(self, stream_id: str, game_id: str) -> None: ...
    def take_lease(self, process_id: str) -> None: ...
    def renew_lease(self, process_id: str, listeners: int) -> bool: ...
    def others_are_running(self, process_id: str | None) -> bool: ...
    def give_up_lease(self, process_id: str) -> None: ...


class Backend(NamedTuple):
    beat: Callable[[float, Sequence[Stalled], bool, bool], None]
    presence: PresenceStore
    logs_ahead: Callable[[Mapping[str, int]], dict[str, int]]
    stopped_tokens: Callable[[Sequence[str]], set[str]]
    note_seen: Callable[[Collection[str]], None]
    rehearse_a_move: Callable[[], None]
