"""Who may see a club, and who may change it. A change locks its accounts, and then its clubs."""

from datetime import timedelta

from accounts.actions import lock_accounts, require_active
from accounts.models import Account, Club, Membership
from accounts.privacy import Viewer, memberships
from core.problems import Problem

UNDOABLE_FOR = timedelta(days=30)
MAX_MEMBERS = 500


def no_such_club() -> Problem:
    """One reply for a missing club and for a private one."""
    return Problem("not_found", "There is no club with that id that you can see.")


def no_such_member() -> Problem:
    return Problem("not_found", "The club has no member of that name.")


def leads(club_id: str, account_id: str | None) -> bool:
    """Even if it is closed."""
    return Membership.objects.filter(club=club_id, account=account_id, leader=True).exists()


def visible_club(club_id: str, viewer: Viewer, *, even_closed: bool = False) -> Club:
    """A closed one is for its leaders alone, who may reopen it."""
    club = Club.objects.filter(id=club_id).first()
    if club and not club.closed_at and (club.public or club.id in viewer.clubs):
        return club
    if club and club.closed_at and even_closed and leads(club_id, viewer.account_id):
        return club
    raise no_such_club()


def lock_clubs(*ids: str) -> dict[str, Club]:
    return {
        club.id: club
        for club in Club.objects.select_for_update(no_key=True).filter(id__in=ids).order_by("id")
    }


def led_club(club_id: str, account_id: str, *, even_closed: bool = False) -> Club:
    club = visible_club(club_id, Viewer(account_id), even_closed=even_closed)
    if not leads(club_id, account_id):
        raise Problem("not_leader")
    return club


def lock_as_leader(club_id: str, leader_id: str, *, even_closed: bool = False) -> tuple[Club, Account]:
    leader = require_active(lock_accounts([leader_id]).get(leader_id))
    lock_clubs(club_id)
    return led_club(club_id, leader_id, even_closed=even_closed), leader


def lock_member(club_id: str, leader_id: str, username: str, *other_clubs: str) -> Membership:
    """For a leader to change. It may be one that has been removed."""
    led_club(club_id, leader_id)  # Before any lock, so that a stranger holds nobody up.
    found = Account.objects.any_named(username)
    require_active(lock_accounts([leader_id, found.id if found else None]).get(leader_id))
    lock_clubs(club_id, *other_clubs)
    club = led_club(club_id, leader_id)
    member = club.memberships.select_related("account").filter(account=found).first() if found else None
    if member is None:
        raise no_such_member()
    return member


def require_current(member: Membership) -> Membership:
    if member.removed_at:
        raise Problem("not_found", "That member has been removed. Restore them first.")
    return member


def require_managed(member: Membership) -> Account:
    if require_current(member).account.managed_by_id != member.club_id:
        raise Problem("not_managed")
    return member.account


def require_room(club: Club, newcomers: int) -> None:
    room = MAX_MEMBERS - club.memberships.filter(removed_at=None).count()
    if newcomers > room:
        raise Problem("club_full", f"A club holds {MAX_MEMBERS} members. This one has room for {room} more.")


def require_another_leader(member: Membership) -> None:
    """Before this member stops leading. One who is suspended could manage nobody."""
    others = memberships().filter(club=member.club_id, leader=True, account__suspended_at=None)
    if member.leader and not others.exclude(id=member.id).exists():
        raise Problem("last_leader")
