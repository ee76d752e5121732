"""Finding tournaments, and ranking their entrants."""

from collections.abc import Iterator
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from django.db.models import Q, QuerySet

from accounts.privacy import Viewer, memberships
from core.problems import Problem
from games.models import CoOrganiser, Entrant, HistoryEntry, Match, MatchGame, Tournament, Visibility
from games.play.loading import read_many
from games.records.queries import BATCH, Record, records_of
from games.tournaments.rules.matches import Format
from games.tournaments.rules.standings import Tally, rank
from games.tournaments.store import is_arena, no_such_tournament, states_of

ACCOUNT_IS_ACTIVE = Q(account__suspended_at=None, account__deleted_at=None)
# The entrants who are in the standings: those who were seeded, and before that, those who would be.
IN_THE_FIELD = Q(seed__isnull=False) | (Q(withdrawal=None) & ACCOUNT_IS_ACTIVE)


def tournaments() -> QuerySet[Tournament]:
    return Tournament.objects.select_related("organiser", "winner")


def tournament(tournament_id: str) -> Tournament:
    """Whoever asks. A route wants `visible_tournament`."""
    found = tournaments().filter(id=tournament_id).first()
    if found is None:
        raise no_such_tournament()
    return found


def visible_tournament(tournament_id: str, viewer: Viewer) -> Tournament:
    """A private one too: its id is its invitation. But a club's is for its members alone."""
    found = tournament(tournament_id)
    if found.club_id and found.club_id not in viewer.clubs:
        raise no_such_tournament()
    return found


def visible_tournaments(viewer: Viewer) -> QuerySet[Tournament]:
    own_clubs = memberships().filter(account=viewer.account_id).values("club")
    return tournaments().filter(Q(club=None) | Q(club__in=own_clubs))


def public_tournaments() -> QuerySet[Tournament]:
    return tournaments().filter(visibility=Visibility.PUBLIC)


def tournaments_of(account_id: str) -> QuerySet[Tournament]:
    """Those that the account organises, or has a place in."""
    entered = Entrant.objects.filter(IN_THE_FIELD, account=account_id).values("tournament")
    own = Tournament.objects.filter(organiser=account_id).values("id")
    shared = CoOrganiser.objects.filter(account=account_id).values("tournament")
    led = Tournament.objects.filter(club__in=led_clubs(account_id)).values("id")
    return visible_tournaments(Viewer(account_id)).filter(id__in=entered.union(own, shared, led))


def led_clubs(account_id: str) -> QuerySet[Any, str]:
    return memberships().filter(account=account_id, leader=True).values_list("club", flat=True)


def organisers_of(found: Tournament) -> list[str]:
    """Their accounts' ids. A club's leaders are among them, and nobody who has left it is."""
    named = [found.organiser_id, *found.co_organisers.values_list("account", flat=True)]
    if found.club_id is None:
        return named
    members = memberships().filter(Q(leader=True) | Q(account__in=named), club=found.club_id)
    return list(members.values_list("account", flat=True))


def concerned_by(found: Tournament) -> list[str]:
    """The accounts that are told of what happens to the whole tournament."""
    entrants = found.entrants.filter(Q(seed__isnull=False) | Q(withdrawal=None))
    return [*organisers_of(found), *entrants.values_list("account", flat=True)]


def match(found: Tournament, match_id: str) -> Match:
    wanted = found.matches.filter(id=match_id).first() if match_id.isdigit() else None
    if wanted is None:
        raise Problem("not_found", "This tournament has no match with that id.")
    return wanted


def history(found: Tournament) -> QuerySet[HistoryEntry]:
    """Newest first."""
    return found.history.select_related("by", "account", "match").order_by("-id")


def seeded(found: Tournament) -> QuerySet[Entrant]:
    return found.entrants.exclude(seed=None)


def live_games(found: Tournament) -> QuerySet[MatchGame]:
    return found.games.filter(counted=False, game__ended_at=None)


def tallies(started: Tournament) -> list[Tally]:
    """Best first."""
    columns = ["sinkings", "shots", *(["points", "games", "wins", "streak"] if is_arena(started) else [])]
    rows = seeded(started).values("seed", "withdrawal", *columns)
    so_far = [Tally(row.pop("seed") or 0, bool(row.pop("withdrawal")), **row) for row in map(dict, rows)]
    matches = [] if is_arena(started) else states_of(started.matches.all())
    return rank(Format(started.format), so_far, matches, count_aborted=started.counts_aborted)


# Thousands of matches may go into them, and everyone who watches asks every few seconds.
recent_tallies = cached(LRUCache(64), lambda started: (started.id, started.revision), Lock())(tallies)


def records(found: Tournament, viewer: Viewer) -> Iterator[list[Record]]:
    """In the order that the games started, a few at a time."""
    ended = found.games.filter(game__ended_at__isnull=False).order_by("id")
    rest, reader_id = ended, viewer.account_id if found.club_id else None
    while batch := list(rest.values_list("id", "game")[:BATCH]):
        yield records_of(read_many([game_id for _, game_id in batch]), reader_id)
        rest = ended.filter(id__gt=batch[-1][0])


def of_series(series_id: str, viewer: Viewer) -> QuerySet[Tournament]:
    """Never none. As with a private tournament, its id is its invitation."""
    found = visible_tournaments(viewer).filter(series=series_id)
    if not found.exists():
        raise Problem("not_found", "There is no series with that id.")
    return found
