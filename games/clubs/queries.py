"""Finding clubs, their members and their games."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet

from accounts.models import Club, Membership
from accounts.privacy import Viewer
from games.engine.state import Status
from games.models import MatchGame, Seat, Tournament, Visibility


class Score(NamedTuple):
    games: int = 0
    wins: int = 0


def public_clubs() -> QuerySet[Club]:
    return Club.objects.filter(public=True, closed_at=None)


def clubs_of(account_id: str, *, closed: bool = False) -> QuerySet[Club]:
    """Closed ones are listed only for their leaders."""
    own = Membership.objects.filter(account=account_id, removed_at=None)
    own = own.filter(leader=True) if closed else own
    return Club.objects.filter(id__in=own.values("club"), closed_at__isnull=not closed)


def next_tournaments(club_ids: Collection[str]) -> dict[str | None, str]:
    """By club: the one that is running, or else one that waits to be started, or else the soonest."""
    unfinished = Tournament.objects.filter(club__in=club_ids, ended_at=None).distinct("club")
    running, soonest = F("started_at").desc(nulls_last=True), F("starts_at").asc(nulls_first=True)
    return dict(unfinished.order_by("club", running, soonest, "-created_at").values_list("club", "id"))


def members_of(club: Club, viewer: Viewer, *, removed: bool = False) -> list[Membership]:
    """Those whom the viewer sees. Leaders come first, and then the rest in the order that they came."""
    members = club.memberships.filter(viewer.seeing("account"), removed_at__isnull=not removed)
    return list(members.select_related("account").order_by("-leader", "id"))


def scores(members: Collection[Membership]) -> dict[str, Score]:
    """As on each one's profile: all of a managed member's games, and the public ones of the others."""
    shown = Q(public=True) | Q(account__in=_managed(members))
    return _scores(Seat.objects.filter(shown, account__in=_ids(members)))


def scores_within(club: Club, members: Collection[Membership], viewer: Viewer) -> dict[str, Score]:
    return _scores(_ended_seats(club, members, viewer))


def ended_games(club: Club, members: Collection[Membership], viewer: Viewer) -> QuerySet[Seat]:
    """One seat of each."""
    return _ended_seats(club, members, viewer).filter(account__lt=F("opponent"))


def live_games(club: Club, members: Collection[Membership], viewer: Viewer) -> list[Seat]:
    """One seat of each, newest first. Open tables are among them, since a managed member's is in no lobby."""
    ids, managed = _ids(members), _managed(members)
    seats = Seat.objects.filter(account__in=ids, live=True)
    being_played = Q(game__seat0=F("account"), game__seat1__in=ids)
    open_table = Q(game__status=Status.WAITING, game__invite=None)
    shown = Q(game__visibility=Visibility.PUBLIC) | Q(game__seat0__in=managed) | Q(game__seat1__in=managed)
    shown |= _in_its_tournaments(club, viewer)
    return list(seats.filter(being_played | open_table, shown).order_by("-created_at", "-game_id"))


def _ended_seats(club: Club, members: Collection[Membership], viewer: Viewer) -> QuerySet[Seat]:
    """Of the members' finished games with each other. Two who have their own accounts may play in private."""
    ids, managed = _ids(members), _managed(members)
    shown = Q(public=True) | Q(account__in=managed) | Q(opponent__in=managed)
    shown |= _in_its_tournaments(club, viewer)
    return Seat.objects.filter(shown, account__in=ids, opponent__in=ids, won__isnull=False)


def _in_its_tournaments(club: Club, viewer: Viewer) -> Q:
    games = MatchGame.objects.filter(tournament__club=club).values("game")
    return Q(game__in=games) if club.id in viewer.clubs else Q()


def _scores(seats: QuerySet[Any]) -> dict[str, Score]:
    counted = seats.filter(won__isnull=False).values_list("account")
    counted = counted.annotate(games=Count("won"), wins=Count("won", filter=Q(won=True)))
    return {account_id: Score(games, wins) for account_id, games, wins in counted}


def _ids(members: Collection[Membership]) -> list[str]:
    return [member.account_id for member in members]


def _managed(members: Collection[Membership]) -> list[str]:
    return [member.account_id for member in members if member.account.managed_by_id]
