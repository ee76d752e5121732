"""Who may do what to whom. Pages ask so as to offer a button; actions ask again under their lock."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q

from accounts.models import Account
from games.engine.state import Status
from games.models import Deed, Seat
from games.play.loading import Table

# Setting roles has no permission, since whoever held it could take all the others.
PERMISSIONS = {
    Deed.ABORT: "games.adjudicate_game",
    Deed.AWARD: "games.adjudicate_game",
    Deed.EXTEND: "games.adjudicate_game",
    Deed.ANNUL: "games.annul_game",
    Deed.REVEAL: "games.reveal_fleets",
    Deed.ANNUL_ALL: "games.annul_game",
    Deed.SUSPEND: "games.suspend_account",
    Deed.RESTORE: "games.suspend_account",
    Deed.REVOKE_TOKENS: "games.revoke_tokens",
    Deed.SET_PASSWORD: "games.set_password",
}
IN_PLAY = (Status.PLACING, Status.FIRING)


def permitted(staff: Account, deed: Deed) -> bool:
    if not (staff.is_active and staff.is_staff):
        return False
    return staff.is_superuser or (deed in PERMISSIONS and staff.has_perm(PERMISSIONS[deed]))


def require_permission(staff: Account, deed: Deed) -> None:
    if not permitted(staff, deed):
        raise PermissionDenied("You do not have the permission for this. Ask a superuser.")


def require_over_game(staff: Account, deed: Deed, table: Table) -> None:
    require_permission(staff, deed)
    if table.seat_of(staff.id) is not None and (deed is Deed.REVEAL or not staff.is_superuser):
        raise PermissionDenied("You play in this game. Ask another member of staff.")


def require_over_account(staff: Account, deed: Deed, account: Account) -> None:
    require_permission(staff, deed)
    if account == staff and deed in (Deed.SUSPEND, Deed.SET_PASSWORD, Deed.SET_ROLES):
        raise PermissionDenied("You cannot do this to your own account.")
    if (account.is_staff or account.is_superuser) and not staff.is_superuser:
        raise PermissionDenied("Only a superuser can act on the account of a member of staff.")

    # A password opens the account's live fleets, so it is held to the rules of a reveal.
    opens_fleets = deed is Deed.SET_PASSWORD
    playing = Seat.objects.filter(account=account, live=True, game__status__in=IN_PLAY)
    against_staff = playing.filter(Q(game__seat0=staff) | Q(game__seat1=staff))
    if (opens_fleets or not staff.is_superuser) and against_staff.exists():
        raise PermissionDenied("You are playing against this account. Ask another member of staff.")
    if opens_fleets and not permitted(staff, Deed.REVEAL) and playing.exists():
        raise PermissionDenied(
            "This account is playing, and its password would show you its fleets. "
            "Wait for its games to end, or end them first."
        )
