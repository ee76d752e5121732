from games.models.accounts import AccountEvent, Eviction, IdempotencyKey
from games.models.audit import AuditEntry, StaffAction
from games.models.games import Analysis, Event, Game, Seat, Visibility
from games.models.liveness import Heartbeat, Presence, Stall, WebProcess
from games.models.ranked import Rating, RatingChange, Ticket

__all__ = [
    "AccountEvent",
    "Analysis",
    "AuditEntry",
    "Event",
    "Eviction",
    "Game",
    "Heartbeat",
    "IdempotencyKey",
    "Presence",
    "Rating",
    "RatingChange",
    "Seat",
    "StaffAction",
    "Stall",
    "Ticket",
    "Visibility",
    "WebProcess",
]
