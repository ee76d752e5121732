from games.models.accounts import AccountEvent, Eviction, IdempotencyKey
from games.models.games import Event, Game, Seat, Visibility
from games.models.liveness import Heartbeat, Presence, WebProcess

__all__ = [
    "AccountEvent",
    "Event",
    "Eviction",
    "Game",
    "Heartbeat",
    "IdempotencyKey",
    "Presence",
    "Seat",
    "Visibility",
    "WebProcess",
]
