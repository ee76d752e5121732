"""Which games belong in which list."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils import timezone

from accounts.models import Account, Kind
from accounts.privacy import Viewer
from core.shapes import stamp
from games.engine.state import LIVE, Status
from games.engine.timers import UNTIMED_GAME_STAYS_OPEN
from games.models import Game, Seat, Visibility
from games.play.loading import LoadedGame, read_many
from games.play.presenters import needs_viewer

ANY_LIVE = "live"
INVITED = "invited"
NEVER = "9999"
MY_TURN = "my_turn"
# With the timer off nobody is ever away, so only the time since the last move can tell.
UNTIMED_GAME_IS_ABANDONED_AFTER = timedelta(minutes=2)


@dataclass(frozen=True, slots=True, kw_only=True)
class GameFilter:
    """None lets any game through. `since` and `until` bound `created_at`, and are inclusive."""

    status: str | None = None
    ruleset: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    ranked: bool | None = None
    slow: bool | None = None
    opponent_id: str | None = None
    # By the player whose seats are listed.
    won: bool | None = None
    version: str | None = None

    def lookups(self, to_game: str = "") -> dict[str, Any]:
        """For all but `status`, the opponent and `won`. A seat has its game's `created_at`, indexed."""
        lookups = {
            f"{to_game}ruleset": self.ruleset,
            f"{to_game}ranked": self.ranked,
            f"{to_game}slow": self.slow,
            "version": self.version,
            "created_at__gte": self.since,
            "created_at__lte": self.until,
        }
        return {name: value for name, value in lookups.items() if value is not None}


EVERY_GAME = GameFilter()


def public_games(wanted: GameFilter) -> QuerySet[Game] | QuerySet[Seat]:
    lobby = wanted.status == Status.WAITING
    if wanted.opponent_id:
        seats = public_seats_of(wanted.opponent_id, replace(wanted, opponent_id=None))
        return seats.filter(game__invite=None) if lobby else seats
    games = Game.objects.filter(visibility=Visibility.PUBLIC, **wanted.lookups()).only("created_at")
    if wanted.status:
        games = games.filter(status__in=LIVE if wanted.status == ANY_LIVE else [wanted.status])
    if wanted.status in (ANY_LIVE, *LIVE):
        games = games.filter(ended_at=None)  # So that Postgres can use `game_being_played_live`.
    return games.filter(invite=None) if lobby else games


def is_abandoned(game_column: str) -> Exists:
    """Whether the row's game is live, and everyone has left it."""
    # Times are compared as text, since a damaged one must not fail the whole list.
    games = Game.objects.filter(id=OuterRef(game_column), status__in=LIVE).alias(
        away0=Cast(KT("state__sides__0__away_since"), TextField()),
        away1=Cast(KT("state__sides__1__away_since"), TextField()),
        closes_at=Cast(KT("state__closes_at"), TextField()),
    )
    no_one_in_seat1 = Q(seat1=None) | Q(state__sides__1__computer=True)
    all_away = (Q(seat0=None) | Q(away0__isnull=False)) & (no_one_in_seat1 | Q(away1__isnull=False))
    # Each move puts off the closing of an untimed game, so that time tells when the last one was.
    idle = Q(closes_at__lt=stamp(timezone.now() + UNTIMED_GAME_STAYS_OPEN - UNTIMED_GAME_IS_ABANDONED_AFTER))
    return Exists(games.filter(all_away | (idle & ~Q(status=Status.WAITING))))


def challenges_to(account_id: str, wanted: GameFilter = EVERY_GAME) -> QuerySet[Game]:
    if wanted.won is not None or wanted.version:
        return Game.objects.none()
    games = Game.objects.filter(invite=account_id, status=Status.WAITING, **wanted.lookups())
    if challenger := wanted.opponent_id:
        games = games.filter(Q(seat0=challenger) | Q(seat1=challenger))
    return games.only("created_at")


def seats_of(account_id: str, status: str | None) -> QuerySet[Seat]:
    seats = Seat.objects.filter(account=account_id)
    if status in (ANY_LIVE, *LIVE):
        seats = seats.filter(live=True)
    return seats.filter(game__status=status) if status and status != ANY_LIVE else seats


def seats_matching(account_id: str, wanted: GameFilter) -> QuerySet[Seat]:
    seats = seats_of(account_id, wanted.status).filter(**wanted.lookups("game__"))
    if wanted.won is not None:
        seats = seats.filter(won=wanted.won)
    if (other := wanted.opponent_id) is None:
        return seats
    if other == account_id:
        return seats.none()
    return seats.filter(Q(game__seat0=other) | Q(game__seat1=other) | Q(game__invite=other))


def games_that_need(account_id: str, live_seats: QuerySet[Seat]) -> list[LoadedGame]:
    """Those with a fleet to declare ready, or the turn, in the order of `urgency`.

    Bots ask after every shot. Loading their few live games costs less than a query into each one's state.
    """
    games = read_many(list(live_seats.values_list("game", flat=True)))
    return sorted(
        (game for game in games if needs_viewer(game, account_id) and not game.state.over), key=urgency
    )


def urgency(game: LoadedGame) -> list[str]:
    """The nearest deadline comes first, and none last."""
    return [stamp(game.state.deadline) or NEVER, game.id]


def public_seats_of(account_id: str, wanted: GameFilter) -> QuerySet[Seat]:
    return seats_matching(account_id, wanted).filter(game__visibility=Visibility.PUBLIC)


def seats_shown(account: Account, viewer: Viewer, wanted: GameFilter) -> QuerySet[Seat]:
    """On a profile that the viewer sees. A managed member has no public games: their club sees them all."""
    if account.managed_by_id is None:
        return public_seats_of(account.id, wanted)
    people = (viewer.seeing(f"game__{column}") for column in ("seat0", "seat1", "invite"))
    return seats_matching(account.id, wanted).filter(*people)


def offers_of(account_ids: Collection[str]) -> dict[str, str]:
    """The tables at which these people, but not bots, wait to play live, each with its host."""
    seats = Seat.objects.filter(
        account__in=account_ids, live=True, game__status=Status.WAITING, game__slow=False
    )
    return dict(seats.exclude(account__kind=Kind.BOT).order_by("created_at").values_list("game", "account"))
