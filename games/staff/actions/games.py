"""Staff's actions on one game."""

from collections.abc import Iterator
from contextlib import contextmanager

from accounts.models import Account
from games.engine import timers
from games.engine.endings import end
from games.engine.fleets import Fleet
from games.engine.state import SEATS, Reason, Refused, Seat, Status, require_live
from games.models import AuditEntry, Deed
from games.play import annulment
from games.play.loading import Table
from games.play.store import apply, locked
from games.staff.authority import require_over_game


@contextmanager
def audited(
    staff: Account, deed: Deed, game_id: str, reason: str, detail: str = "", account_id: str | None = None
) -> Iterator[Table]:
    """The locked table. If the change is refused, no entry is written; if the entry is, nothing changes."""
    with locked(game_id) as table:
        require_over_game(staff, deed, table)
        yield table
        AuditEntry.objects.create(
            at=table.now,
            staff=staff,
            deed=deed,
            game_id=game_id,
            account_id=account_id,
            detail=detail,
            reason=reason,
        )


def abort(staff: Account, game_id: str, reason: str) -> None:
    with audited(staff, Deed.ABORT, game_id, reason) as table:
        apply(table, end(table.state, None, Reason.STAFF, table.now))


def award(staff: Account, game_id: str, reason: str, winner: Seat) -> None:
    with audited(staff, Deed.AWARD, game_id, reason, f"To seat {winner}") as table:
        _require_in_play(table)
        apply(table, end(table.state, winner, Reason.ADJUDICATED, table.now))


def extend(staff: Account, game_id: str, reason: str, seconds: int) -> None:
    with audited(staff, Deed.EXTEND, game_id, reason, f"By {seconds} s") as table:
        apply(table, timers.extend(table.state, seconds, table.now))


def annul(staff: Account, game_id: str, reason: str) -> None:
    with audited(staff, Deed.ANNUL, game_id, reason) as table:
        annulment.annul(table)


def reveal(staff: Account, game_id: str, reason: str) -> list[Fleet]:
    """Both fleets, by seat, once the look has been committed to the log. The salts stay hidden."""
    with audited(staff, Deed.REVEAL, game_id, reason) as table:
        _require_in_play(table)
    return [table.state.side(seat).fleet for seat in SEATS]


def _require_in_play(table: Table) -> None:
    require_live(table.state)
    if table.state.status is Status.WAITING:
        raise Refused("wrong_phase", "This table is still waiting for its second player.")
