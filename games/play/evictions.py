"""Taking an account out of play. The mark is committed first, then each game ends in its own transaction."""

from contextlib import suppress

from django.db import transaction

from accounts.actions import lock_active, mark_deleted
from accounts.models import Account, Kind
from accounts.passwords import check_password
from core.problems import bad_field
from games.engine.endings import end
from games.engine.state import Reason, Status
from games.models import Eviction, Game, Seat, Ticket
from games.play.loading import UnreadableGame
from games.play.store import apply, locked
from games.ratings.actions import relist


def delete_account(account_id: str, password: str | None, address: str) -> None:
    account = Account.objects.get(id=account_id)
    if account.kind != Kind.GUEST:
        if password is None:
            raise bad_field("password", "required", "Give your password to delete your account.")
        check_password(account.username or "", password, address)
    with transaction.atomic():
        account = lock_active(account_id)
        mark_deleted(account)
        evict(account)
    end_games_of(account_id)


def evict(account: Account) -> None:
    """For a locked account, in the transaction that marks it. If we then crash, the sweep ends its games."""
    Eviction.objects.get_or_create(account=account)
    Ticket.objects.filter(account=account).update(waiting_since=None)
    relist(account)


def end_games_of(account_id: str) -> None:
    """Forfeit an evicted account's games, close its tables and turn down the challenges to it."""
    account = Account.objects.get(id=account_id)
    game_ids = [
        *Seat.objects.filter(account=account, live=True).values_list("game", flat=True),
        *Game.objects.filter(invite=account, status=Status.WAITING).values_list("id", flat=True),
    ]
    for game_id in [] if account.is_active else game_ids:
        with suppress(UnreadableGame), locked(game_id) as game:
            state, seat = game.state, game.seat_of(account_id)
            if state.over:
                continue
            if seat is None:
                winner, reason = None, Reason.DECLINED
            elif state.status is Status.WAITING:
                winner, reason = None, Reason.CANCELLED if account.deleted_at else Reason.STAFF
            else:
                winner, reason = 1 - seat, Reason.LEFT if account.deleted_at else Reason.ADJUDICATED
            apply(game, end(state, winner, reason, game.now))
    Eviction.objects.filter(account=account).delete()
