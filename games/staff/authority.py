"""Who may do what to whom. Pages ask so as to offer a button; actions ask again under their lock."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied

from accounts.models import Account
from games.engine.state import Status
from games.models import Game, Report, Seat, StaffAction, Tournament
from games.play.loading import LoadedGame
from games.tournaments.authority import MANAGE_TOURNAMENTS

# Setting roles has no permission, since whoever held it could take all the others.
PERMISSIONS = {
    StaffAction.ABORT: "games.adjudicate_game",
    StaffAction.AWARD: "games.adjudicate_game",
    StaffAction.EXTEND: "games.adjudicate_game",
    StaffAction.ANNUL: "games.annul_game",
    StaffAction.REVEAL: "games.reveal_fleets",
    StaffAction.ANNUL_ALL: "games.annul_game",
    StaffAction.SUSPEND: "games.suspend_account",
    StaffAction.RESTORE: "games.suspend_account",
    StaffAction.REVOKE_TOKENS: "games.revoke_tokens",
    StaffAction.SET_PASSWORD: "games.set_password",
    StaffAction.START: MANAGE_TOURNAMENTS,
    StaffAction.CANCEL: MANAGE_TOURNAMENTS,
    StaffAction.REMOVE_ENTRANT: MANAGE_TOURNAMENTS,
    StaffAction.MAKE_RATED: MANAGE_TOURNAMENTS,
    StaffAction.ACT_ON: "games.close_report",
    StaffAction.DISMISS: "games.close_report",
    StaffAction.RENAME: "games.manage_accounts",
    StaffAction.DELETE: "games.manage_accounts",
    StaffAction.MARK_AS_BOT: "games.manage_accounts",
    StaffAction.MARK_AS_HUMAN: "games.manage_accounts",
    StaffAction.ANNUL_PAIR: "games.annul_game",
    StaffAction.TURN_OFF: "games.manage_apps",
    StaffAction.TURN_ON: "games.manage_apps",
    StaffAction.CHANGE_SITE: "games.change_site",
    StaffAction.MAKE_INVITE: "games.change_site",
    StaffAction.WITHDRAW_INVITE: "games.change_site",
}
NOT_TO_ONESELF = (StaffAction.SUSPEND, StaffAction.SET_PASSWORD, StaffAction.SET_ROLES, StaffAction.DELETE)
IN_PLAY = (Status.PLACING, Status.FIRING)


def permitted(staff: Account, action: StaffAction) -> bool:
    if not (staff.is_active and staff.is_staff):
        return False
    return staff.is_superuser or (action in PERMISSIONS and staff.has_perm(PERMISSIONS[action]))


def passes(
    require: Callable[[Account, StaffAction, Any], None], staff: Account, action: StaffAction, subject: Any
) -> bool:
    try:
        require(staff, action, subject)
    except PermissionDenied:
        return False
    return True


def require_permission(staff: Account, action: StaffAction) -> None:
    if not permitted(staff, action):
        raise PermissionDenied("You do not have the permission for this. Ask a superuser.")


def require_over_game(staff: Account, action: StaffAction, game: LoadedGame | Game) -> None:
    """A bare row stands for a game that cannot be read."""
    require_permission(staff, action)
    if isinstance(game, Game):
        if action is not StaffAction.ABORT:
            raise PermissionDenied("This game cannot be read, so it can only be aborted.")
        plays = staff.id in (game.seat0_id, game.seat1_id)
    else:
        plays = game.seat_of(staff.id) is not None
    if plays and (action is StaffAction.REVEAL or not staff.is_superuser):
        raise PermissionDenied("You play in this game. Ask another member of staff.")


def require_over_tournament(staff: Account, action: StaffAction, tournament: Tournament) -> None:
    require_permission(staff, action)
    if not staff.is_superuser and tournament.entrants.filter(account=staff, withdrawal=None).exists():
        raise PermissionDenied("You play in this tournament. Ask another member of staff.")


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
    if account == staff and action in NOT_TO_ONESELF:
        raise PermissionDenied("You cannot do this to your own account.")
    if (account.is_staff or account.is_superuser) and not staff.is_superuser:
        raise PermissionDenied("Only a superuser can act on the account of a member of staff.")

    # A password opens the account's live fleets, so it is held to the rules of a reveal.
    opens_fleets = action is StaffAction.SET_PASSWORD
    playing = Seat.objects.filter(account=account, live=True, game__status__in=IN_PLAY)
    if (opens_fleets or not staff.is_superuser) and account.id in _at_a_table_with(staff):
        raise PermissionDenied("You are playing against this account. Ask another member of staff.")
    # In a game against the computer there is nobody to tell.
    against_someone = playing.filter(game__seat1__isnull=False)
    if opens_fleets and not permitted(staff, StaffAction.REVEAL) and against_someone.exists():
        raise PermissionDenied(
            "This account is playing, and its password would show you its fleets. "
            "Wait for its games to end, or end them first."
        )
