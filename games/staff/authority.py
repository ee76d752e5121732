"""Who may do what to whom. Pages ask so as to offer a button; actions ask again under their lock."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Model

from accounts.models import Account
from games.engine.state import Status
from games.models import Game, Report, Seat
from games.models.staff import acting_token
from games.play.loading import LoadedGame
from games.staff.declaring import ANY_STAFF, StaffAction

REVEAL_FLEETS = "games.reveal_fleets"
IN_PLAY = (Status.PLACING, Status.FIRING)


def permitted(staff: Account, permission: str | None) -> bool:
    """Through the API, the token must have the permission too."""
    token = acting_token.get()
    if not (staff.is_active and staff.is_staff) or (
        token and permission not in (token.staff_permissions or ())
    ):
        return False
    if permission == ANY_STAFF:
        return True
    return staff.is_superuser or (permission is not None and staff.has_perm(permission))


def to_view(model: type[Model]) -> str:
    return f"{model._meta.app_label}.view_{model._meta.model_name}"


def passes(
    check: Callable[[Account, StaffAction, Any], None], staff: Account, action: StaffAction, subject: Any
) -> bool:
    try:
        check(staff, action, subject)
    except PermissionDenied:
        return False
    return True


def require_permission(staff: Account, action: StaffAction) -> None:
    require(staff, action.permission)


def require(staff: Account, permission: str | None) -> None:
    if permitted(staff, permission):
        return
    if acting_token.get() and permission and staff.has_perm(permission):
        raise PermissionDenied(f"This token lacks the permission `{permission}`. Make one that has it.")
    raise PermissionDenied("You do not have the permission for this. Ask a superuser.")


def require_over_game(staff: Account, action: StaffAction, game: LoadedGame | Game) -> None:
    """A bare row stands for a game that cannot be read."""
    require_permission(staff, action)
    if isinstance(game, Game):
        if not action.on_unreadable_game:
            raise PermissionDenied("This game cannot be read, so it can only be aborted.")
        plays = staff.id in (game.seat0_id, game.seat1_id)
    else:
        plays = game.seat_of(staff.id) is not None
    if plays and (action.shows_fleets or not staff.is_superuser):
        raise PermissionDenied("You play in this game. Ask another member of staff.")


def require_over_report(staff: Account, action: StaffAction, report: Report) -> None:
    require_permission(staff, action)
    if report.account_id == staff.id or (report.account.is_staff and not staff.is_superuser):
        raise PermissionDenied("Only a superuser can close a report on another member of staff.")


def _at_a_table_with(staff: Account) -> set[str]:
    """Kept on the instance, as Django keeps permissions, since a page asks for each of its buttons."""
    if "table_mates" not in vars(staff):
        seats = Seat.objects.filter(account=staff, live=True, game__status__in=IN_PLAY)
        vars(staff)["table_mates"] = {
            each for pair in seats.values_list("game__seat0", "game__seat1") for each in pair
        }
    return set(vars(staff)["table_mates"])


def require_over_account(staff: Account, action: StaffAction, account: Account) -> None:
    require_permission(staff, action)
    if account.house:
        raise PermissionDenied("This is a house bot. SEABATTLE_HOUSE_BOTS=off takes them out of play.")
    if account == staff and not action.on_own_account:
        raise PermissionDenied("You cannot do this to your own account.")
    if (account.is_staff or account.is_superuser) and not staff.is_superuser:
        raise PermissionDenied("Only a superuser can act on the account of a member of staff.")

    if action.shows_fleets and account.is_staff and acting_token.get():
        raise PermissionDenied("That would let a token into the admin. Do it there.")

    playing = Seat.objects.filter(account=account, live=True, game__status__in=IN_PLAY)
    if (action.shows_fleets or not staff.is_superuser) and account.id in _at_a_table_with(staff):
        raise PermissionDenied("You are playing against this account. Ask another member of staff.")
    # In a game against the computer there is nobody to tell.
    against_someone = playing.filter(game__seat1__isnull=False)
    if action.shows_fleets and not permitted(staff, REVEAL_FLEETS) and against_someone.exists():
        raise PermissionDenied(
            "This account is playing, and its password would show you its fleets. "
            "Wait for its games to end, or end them first."
        )
