"""The ranked queue as it stands."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Annotated, TypedDict

from django.db.models import QuerySet
from django.db.models.functions import Now

from accounts.models import Block
from core.shapes import closed_enum
from games.engine.rules import RankedName
from games.matchmaking.pairing import QueuedPlayer
from games.models import Game, Origin, Ticket
from games.play.loading import read_many
from games.ratings.store import pair_is_capped

# A ticket is paired only this soon after its owner last asked about it, and lapses after the longer time.
ATTENDED_FOR = timedelta(seconds=5)
LAPSES_AFTER = timedelta(seconds=60)
CAPPED_PAIR_WAITS = timedelta(minutes=1)

IDLE, WAITING, MATCHED = "idle", "waiting", "matched"


class TicketJson(TypedDict):
    status: Annotated[str, "It stays `matched` while `game` is live.", closed_enum([IDLE, WAITING, MATCHED])]
    ruleset: Annotated[RankedName | None, "Null while idle."]
    game: Annotated[str | None, "Null unless matched."]
    last_game: Annotated[str | None, "The last game that the queue led to."]


def ticket_of(account_id: str) -> Ticket | None:
    tickets = Ticket.objects.select_related("game").defer("game__setup", "game__state")
    return tickets.filter(account=account_id).first()


def status_of(ticket: Ticket | None, now: datetime) -> str:
    # A game that cannot be read would never end by itself, and so must not keep its players from another.
    if ticket and ticket.game and ticket.game.ended_at is None and read_many([ticket.game.id]):
        return MATCHED
    return WAITING if ticket and ticket.waiting_since and ticket.seen_at > now - LAPSES_AFTER else IDLE


def present_ticket(ticket: Ticket | None, now: datetime) -> TicketJson:
    status = status_of(ticket, now)
    last_game = ticket.game_id if ticket else None
    return {
        "status": status,
        "ruleset": ticket.ruleset if ticket and status != IDLE else None,
        "game": last_game if status == MATCHED else None,
        "last_game": last_game,
    }


def attended(now: datetime | Now) -> QuerySet[Ticket]:
    return Ticket.objects.filter(waiting_since__isnull=False, seen_at__gt=now - ATTENDED_FOR)


def pools(now: datetime) -> dict[tuple[str, str], list[QueuedPlayer]]:
    """Those who can be paired now, by ruleset and kind."""
    found = defaultdict(list)
    columns = ("ruleset", "kind", "rating", "account", "waiting_since", "last_opponent", "house")
    for ruleset, kind, rating, account_id, since, *wishes in attended(now).values_list(*columns):
        found[ruleset, kind].append(
            QueuedPlayer(rating, account_id, (now - (since or now)).total_seconds(), *wishes)
        )
    return found


def resting_pairs(now: datetime, among: set[str]) -> set[frozenset[str]]:
    """Pairs that have had their rated games for the day, and were paired within the last minute."""
    recent = Game.objects.filter(origin=Origin.QUEUE, created_at__gt=now - CAPPED_PAIR_WAITS).values_list(
        "seat0", "seat1"
    )
    pairs = {frozenset(pair) for pair in recent if among.issuperset(pair)}
    return {pair for pair in pairs if pair_is_capped(min(pair), max(pair), now)}


def blocked_pairs(now: datetime) -> set[frozenset[str]]:
    """Those that could otherwise be paired now."""
    waiting = attended(now).values("account")
    blocks = Block.objects.filter(account__in=waiting, other__in=waiting)
    return set(map(frozenset, blocks.values_list("account", "other")))
