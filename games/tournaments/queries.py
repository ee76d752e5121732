"""Finding tournaments, and ranking their entrants."""

from collections.abc import Iterator
from threading import Lock

from cachetools import LRUCache, cached
from django.db.models import Q, QuerySet

from games.models import Entrant, Tournament, Visibility
from games.play.loading import read_many
from games.records.queries import BATCH, Record, records_of
from games.tournaments.rules.matches import Format
from games.tournaments.rules.standings import Tally, rank
from games.tournaments.store import no_such_tournament, states_of

ACCOUNT_IS_ACTIVE = Q(account__suspended_at=None, account__deleted_at=None)
# The entrants who are in the standings: those who were seeded, and before that, those who would be.
IN_THE_FIELD = Q(seed__isnull=False) | (Q(withdrawal=None) & ACCOUNT_IS_ACTIVE)


def tournaments() -> QuerySet[Tournament]:
    return Tournament.objects.select_related("organiser", "winner")


def tournament(tournament_id: str) -> Tournament:
    """A private one too: its id is its invitation."""
    found = tournaments().filter(id=tournament_id).first()
    if found is None:
        raise no_such_tournament()
    return found


def public_tournaments() -> QuerySet[Tournament]:
    return tournaments().filter(visibility=Visibility.PUBLIC)


def tournaments_of(account_id: str) -> QuerySet[Tournament]:
    """Those that the account organises, or has a place in."""
    entered = Entrant.objects.filter(IN_THE_FIELD, account=account_id).values("tournament")
    return tournaments().filter(
        id__in=entered.union(Tournament.objects.filter(organiser=account_id).values("id"))
    )


def tallies(started: Tournament) -> list[Tally]:
    """Best first."""
    rows = started.entrants.values_list("seed", "withdrawal", "sinkings", "shots")
    blank = [
        Tally(seed or 0, bool(withdrawal), sinkings, shots) for seed, withdrawal, sinkings, shots in rows
    ]
    return rank(
        Format(started.format), blank, states_of(started.matches.all()), count_aborted=started.counts_aborted
    )


# Thousands of matches may go into them, and everyone who watches asks every few seconds.
recent_tallies = cached(LRUCache(64), lambda started: (started.id, started.revision), Lock())(tallies)


def records(found: Tournament) -> Iterator[list[Record]]:
    """In the order that the games started, a few at a time."""
    ended = found.games.filter(game__ended_at__isnull=False).order_by("id")
    rest = ended
    while batch := list(rest.values_list("id", "game")[:BATCH]):
        yield records_of(read_many([game_id for _, game_id in batch]), None)
        rest = ended.filter(id__gt=batch[-1][0])
