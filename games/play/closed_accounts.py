"""Taking an account out of play. The mark is committed first, then each game ends in its own transaction."""

from contextlib import suppress

from django.db.models import Func, JSONField

from accounts.models import Account, AccountEvent
from games.engine.endings import end
from games.engine.state import Reason, Status
from games.models import AccountToClose, Game, Seat, Ticket
from games.play.loading import UnreadableGame
from games.play.store import apply, locked
from games.ratings.actions import relist


def take_out_of_play(account: Account) -> None:
    """For a locked account, in the transaction that marks it. If we then crash, the sweep ends its games."""
    AccountToClose.objects.get_or_create(account=account)
    Ticket.objects.filter(account=account).update(waiting_since=None)
    relist(account)


def end_games_of(account_id: str) -> None:
    """Forfeit a deleted or suspended account's games, close its tables and turn down the challenges to it."""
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
    if account.deleted_at:
        _erase_decline_reasons(account_id)
        AccountEvent.objects.filter(account=account).delete()  # Those endings were told to it too.
    AccountToClose.objects.filter(account=account).delete()


def _erase_decline_reasons(account_id: str) -> None:
    """From the games, and from the copies in their challengers' logs."""
    declined = Game.objects.filter(invite=account_id, status=Status.ABORTED, decline_reason__isnull=False)
    games = list(declined.values_list("id", "seat0", "seat1"))
    told = AccountEvent.objects.filter(
        account__in={first or second for _, first, second in games},
        data__game__in=[game_id for game_id, *_ in games],
    )
    told.update(data=Func("data", template="%(expressions)s - 'decline_reason'", output_field=JSONField()))
    declined.update(decline_reason=None)
