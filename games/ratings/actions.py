"""Changing ratings. Both accounts are locked first, so that each change starts from the current value."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated, Literal, NamedTuple, TypedDict

from accounts.actions import lock_accounts
from accounts.models import Account
from accounts.notifications import ACCOUNT_EVENTS, notify_each
from core.shapes import Stamped, stamp
from games.engine.events import SeatNumber
from games.engine.rules import RankedName
from games.engine.state import SEATS, Seat
from games.models import Rating, RatingChange
from games.ratings import store
from games.ratings.glicko import FIRST_DEVIATION, Strength, days_until_provisional, rate
from games.ratings.queries import strength


class WonGame(NamedTuple):
    id: str
    ruleset: str
    # Their accounts' ids, by seat.
    players: Sequence[str]
    winner: Seat
    now: datetime
    # As in `RatingChange`.
    correction: int = 0


class SeatRatingChange(TypedDict):
    seat: SeatNumber
    before: int
    after: int


@ACCOUNT_EVENTS
class RatingChanged(Stamped):
    """A rated game has ended, or has been annulled or corrected."""

    type: Literal["rating_changed"]
    game: Annotated[str, "The game's id."]
    ruleset: RankedName
    before: int
    after: int


def rate_game(game: WonGame, *, capped: bool = True) -> list[RatingChange]:
    """By seat, for `record_changes`; or none, if these two have had their rated games for the day.

    The game is a rating period of its own, from both ratings as they stood. A house bot's never moves,
    and it cannot be talked into losing, so games against it have no limit.
    """
    accounts = lock_accounts(game.players)
    against_house = any(account.house for account in accounts.values())
    if capped and not against_house and store.pair_is_capped(game.players[0], game.players[1], game.now):
        return []
    ratings = store.read_ratings(game.players, game.ruleset)
    stood = [strength(rating if rating.rated_at else None, game.now) for rating in ratings]
    for seat, rating in enumerate(ratings):
        won = seat == game.winner
        rating.wins += won
        rating.losses += not won
        if accounts[rating.account_id].house:
            continue
        new = rate(stood[seat], [(stood[1 - seat], float(won))])
        rating.rating, rating.deviation, rating.volatility = new.rating, new.deviation, new.volatility
        days = days_until_provisional(new)
        rating.rated_at, rating.settled_until = game.now, game.now + timedelta(days=days) if days else None
    _save(ratings, accounts)
    return [_change(game, seat, ratings[seat], stood[seat].rating) for seat in SEATS]


def take_back(game: WonGame, changes: list[SeatRatingChange]) -> None:
    """Take a game's changes off the current ratings. Deviations and later games stand.

    A player with no game left is as if they had never played.
    """
    accounts = lock_accounts(game.players)
    ratings, reversals, blank = store.read_ratings(game.players, game.ruleset), [], []
    for change in changes:
        seat = change["seat"]
        rating, before = ratings[seat], ratings[seat].rating
        rating.rating -= change["after"] - change["before"]
        rating.wins -= seat == game.winner
        rating.losses -= seat != game.winner
        if not (rating.wins or rating.losses or accounts[rating.account_id].house):
            blank.append(rating.account_id)
            rating.rating, rating.deviation, rating.rated_at = Strength().rating, FIRST_DEVIATION, game.now
        reversals.append(_change(game, seat, rating, before, reversal=True))
    _save(ratings, accounts)
    Rating.objects.filter(account__in=blank, ruleset=game.ruleset).delete()
    record_changes(reversals)


def record_changes(changes: list[RatingChange]) -> None:
    """Put them in each player's log and history."""
    numbers = notify_each({change.account_id: _notice(change) for change in changes})
    for change in changes:
        change.number = numbers[change.account_id]
    store.save_changes(changes)


def relist(account: Account) -> None:
    """Put a locked account on the leaderboards or take it off."""
    _save(list(account.ratings.all()), {account.id: account})


def _save(ratings: list[Rating], accounts: dict[str, Account]) -> None:
    for rating in ratings:
        account = accounts[rating.account_id]
        rating.kind = account.kind
        rating.listed = account.is_active and bool(account.house or rating.wins or rating.losses)
    store.save_ratings(ratings)


def _change(
    game: WonGame, seat: Seat, rating: Rating, before: float, *, reversal: bool = False
) -> RatingChange:
    return RatingChange(
        account_id=game.players[seat],
        opponent_id=game.players[1 - seat],
        game_id=game.id,
        ruleset=game.ruleset,
        reversal=reversal,
        correction=game.correction,
        before=round(before),
        after=round(rating.rating),
        deviation=round(strength(rating, game.now).deviation),
        created_at=game.now,
    )


def _notice(change: RatingChange) -> RatingChanged:
    return {
        "type": "rating_changed",
        "at": stamp(change.created_at),
        "game": change.game_id,
        "ruleset": change.ruleset,
        "before": change.before,
        "after": change.after,
    }
