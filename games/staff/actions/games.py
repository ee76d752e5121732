"""Staff's actions on one game."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from accounts.models import Account
from core.sql import database_time
from games.engine import timers
from games.engine.endings import end
from games.engine.fleets import Fleet
from games.engine.state import SEATS, Reason, Refused, Seat, Status, require_live
from games.models import AuditEntry, Game, StaffAction
from games.play import finish, unreadable
from games.play.clock import compensate_for_outages
from games.play.loading import LoadedGame, UnreadableGame
from games.play.store import apply, locked
from games.staff.authority import require_over_game
from games.staff.fair_play.measuring import refresh_pairs


@contextmanager
def audited(
    staff: Account,
    action: StaffAction,
    game_id: str,
    reason: str,
    detail: str = "",
    account_id: str | None = None,
) -> Iterator[LoadedGame]:
    """The locked game. If the change is refused, no entry is written; if the entry is, nothing changes."""
    with locked(game_id) as game:
        require_over_game(staff, action, game)
        yield game
        AuditEntry.objects.create(
            at=game.now,
            staff=staff,
            deed=action,
            game_id=game_id,
            account_id=account_id,
            detail=detail,
            reason=reason,
        )


def abort(staff: Account, game_id: str, reason: str) -> None:
    try:
        with audited(staff, StaffAction.ABORT, game_id, reason) as game:
            apply(game, end(game.state, None, Reason.STAFF, game.now))
    except UnreadableGame:
        _abort_unreadable(staff, game_id, reason)


@transaction.atomic
def _abort_unreadable(staff: Account, game_id: str, reason: str) -> None:
    row = Game.objects.select_for_update(no_key=True).defer("setup", "state").get(id=game_id)
    require_over_game(staff, StaffAction.ABORT, row)
    unreadable.abort(row)
    AuditEntry.objects.create(
        at=database_time(), staff=staff, deed=StaffAction.ABORT, game=row, reason=reason
    )


def award(staff: Account, game_id: str, reason: str, winner: Seat) -> None:
    with audited(staff, StaffAction.AWARD, game_id, reason, f"To seat {winner}") as game:
        _require_in_play(game)
        apply(game, end(game.state, winner, Reason.ADJUDICATED, game.now))


def extend(staff: Account, game_id: str, reason: str, seconds: int) -> None:
    with audited(staff, StaffAction.EXTEND, game_id, reason, f"By {seconds} s") as game:
        game = compensate_for_outages(game)
        apply(game, timers.extend(game.state, seconds, game.now))


def annul(staff: Account, game_id: str, reason: str) -> None:
    with audited(staff, StaffAction.ANNUL, game_id, reason) as game:
        finish.annul(game)
    refresh_pairs(game.account_ids)


def reveal(staff: Account, game_id: str, reason: str) -> list[Fleet]:
    """Both fleets, by seat, once the look has been committed to the log. The salts stay hidden."""
    with audited(staff, StaffAction.REVEAL, game_id, reason) as game:
        _require_in_play(game)
    return [game.state.side(seat).fleet for seat in SEATS]


def _require_in_play(game: LoadedGame) -> None:
    require_live(game.state)
    if game.state.status is Status.WAITING:
        raise Refused("wrong_phase", "This table is still waiting for its second player.")
