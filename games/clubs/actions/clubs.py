"""Making, changing, joining and closing a club."""

from secrets import compare_digest
from typing import Any

from django.db import transaction

from accounts.actions import lock_active, require_own, revoke
from accounts.models import Account, Club, Membership
from accounts.privacy import Viewer, memberships
from accounts.sign_in_codes import bare
from accounts.site import new_code
from core.ids import digest
from core.problems import Problem
from core.rate_limits import charge
from core.sql import database_time
from games.clubs import authority
from games.clubs.actions.parting import part, update_tournaments
from games.clubs.queries import clubs_of
from games.lobby import idempotency

MAX_CLUBS = 50


@transaction.atomic
def create(account_id: str, asked: dict[str, Any], key: str | None = None) -> Club:
    maker = lock_active(account_id)
    require_own(maker)
    fingerprint = digest(f"club {sorted(asked.items())}")
    earlier, own = idempotency.earlier_use(maker, key, fingerprint), clubs_of(account_id)
    if made := earlier and own.filter(created_at=earlier.created_at).first():
        return made
    require_room_for_a_club(maker)
    charge("new_clubs", account_id)
    made_at = idempotency.remember(maker, key, fingerprint)
    club = Club.objects.create(code=new_code(), created_at=made_at, **asked)
    club.memberships.create(account=maker, leader=True, created_at=made_at)
    return club


def require_room_for_a_club(account: Account) -> None:
    if memberships().filter(account=account).count() >= MAX_CLUBS:
        raise Problem("too_many_clubs", f"An account can be in {MAX_CLUBS} clubs. Leave or close one first.")


@transaction.atomic
def change(club_id: str, leader_id: str, changes: dict[str, Any]) -> Club:
    club, _ = authority.lock_as_leader(club_id, leader_id)
    for field, value in changes.items():
        setattr(club, field, value)
    club.save()
    return club


def replace_code(club_id: str, leader_id: str) -> Club:
    return change(club_id, leader_id, {"code": new_code()})


def needs_code(club: Club) -> bool:
    """Members see the managed members, so a club that has any is never open to whoever comes."""
    return not club.public or club.managed.exists()


@transaction.atomic
def join(club_id: str, account_id: str, code: str) -> Club:
    account = lock_active(account_id)
    require_own(account)
    club = authority.lock_clubs(club_id).get(club_id)
    if club is None or club.closed_at:
        raise authority.no_such_club()
    earlier = club.memberships.filter(account=account).first()
    if earlier and not earlier.removed_at:
        return club
    if (needs_code(club) or earlier) and not compare_digest(bare(code).encode(), club.code.encode()):
        wrong = "That is not the club's code. It may have been replaced: ask a leader."
        raise Problem("club_code_required", wrong if code else None)
    require_room_for_a_club(account)
    authority.require_room(club, 1)
    Membership.objects.update_or_create({"removed_at": None}, club=club, account=account)
    return club


@transaction.atomic
def leave(club_id: str, account_id: str) -> None:
    account = lock_active(account_id)
    authority.lock_clubs(club_id)
    club = authority.visible_club(club_id, Viewer(account_id))
    require_own(account)
    if member := club.memberships.filter(account=account, removed_at=None).first():
        authority.require_another_leader(member)
        member.delete()
        part(club_id, account_id)


@transaction.atomic
def close(club_id: str, leader_id: str) -> None:
    shut(authority.lock_as_leader(club_id, leader_id, even_closed=True)[0])


def shut(club: Club) -> None:
    """For a locked club. All that it has is kept, so that reopening it undoes this."""
    if club.closed_at is None:
        club.closed_at = database_time()
        club.save()
        for account_id in club.managed.values_list("id", flat=True):
            revoke(account_id)
        update_tournaments(club.id)


@transaction.atomic
def restore(club_id: str, leader_id: str) -> Club:
    club, leader = authority.lock_as_leader(club_id, leader_id, even_closed=True)
    if club.closed_by_staff:
        raise Problem("staff_only", "Staff closed this club, and only they can reopen it.")
    if club.closed_at:
        require_room_for_a_club(leader)
        reopen(club)
    return club


def reopen(club: Club) -> None:
    """For a locked club that has a leader."""
    club.closed_at, club.closed_by_staff = None, False
    club.save()
