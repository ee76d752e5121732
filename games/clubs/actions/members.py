"""What a leader does to a club's members."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models.functions import Now

from accounts.actions import revoke
from accounts.models import Account, Club, Enrolment, Membership
from accounts.sign_in_codes import code_from, hash_of
from accounts.site import admit_sign_up
from core.ids import digest
from core.problems import Problem, bad_field
from core.rate_limits import charge_all
from core.sql import database_time
from games.clubs import authority, usernames
from games.clubs.actions.clubs import require_room_for_a_club
from games.clubs.actions.parting import part
from games.lobby import idempotency

# Within the limit on sign-ups from one address, or they could never be made.
MOST_AT_ONCE = 200


class Card(NamedTuple):
    """`code` is None if it has been replaced since."""

    account: Account
    code: str | None


@transaction.atomic
def enrol(
    club_id: str, leader_id: str, names: Sequence[str], *, address: str, invite_code: str = "", key: str = ""
) -> list[Card]:
    """Make a managed account for each name, or none. Each is a sign-up, under the site's rules for those."""
    club, leader = authority.lock_as_leader(club_id, leader_id)
    fingerprint, secret = digest("\n".join(["members", club_id, *names])), key or secrets.token_hex()
    if earlier := idempotency.earlier_use(leader, key, fingerprint):
        made = Enrolment.objects.filter(
            made_by=leader, account__managed_by=club, account__created_at=earlier.created_at
        )
        return [_card_again(each, secret) for each in made.select_related("account").order_by("id")]
    authority.require_room(club, len(names))
    admit_sign_up(invite_code, len(names))
    charge_all("sign_ups", address, len(names))
    made_at = idempotency.remember(leader, key, fingerprint)
    accounts = []
    for name, username in zip(names, usernames.unused(len(names)), strict=True):
        accounts.append(
            Account(managed_by=club, display_name=name, password=make_password(None), created_at=made_at)
        )
        accounts[-1].take_name(username)
    codes = [code_from(secret, account.id) for account in accounts]
    Account.objects.bulk_create(accounts)
    Membership.objects.bulk_create(
        Membership(club=club, account=each, created_at=made_at) for each in accounts
    )
    Enrolment.objects.bulk_create(
        Enrolment(account=account, made_by=leader, code_hash=hash_of(code))
        for account, code in zip(accounts, codes, strict=True)
    )
    return [*map(Card, accounts, codes)]


def _card_again(enrolment: Enrolment, secret: str) -> Card:
    code = code_from(secret, enrolment.account_id)
    return Card(enrolment.account, code if hash_of(code) == enrolment.code_hash else None)


@transaction.atomic
def new_card(club_id: str, leader_id: str, username: str) -> Card:
    """The old code stops working, and whoever signed in with it is signed out."""
    account = authority.require_managed(authority.lock_member(club_id, leader_id, username))
    code = code_from(secrets.token_hex(), account.id)
    Enrolment.objects.filter(account=account).update(code_hash=hash_of(code))
    revoke(account.id)
    return Card(account, code)


@transaction.atomic
def change(club_id: str, leader_id: str, username: str, changes: dict[str, Any]) -> Membership:
    target_id = changes.get("club", club_id)
    member = authority.require_current(authority.lock_member(club_id, leader_id, username, target_id))
    if "name" in changes:
        account = authority.require_managed(member)
        account.display_name = changes["name"]
        account.save(update_fields=["display_name"])
    if "leader" in changes:
        _set_role(member, leader=changes["leader"])
    if target_id != club_id:
        _move(member, _destination(target_id, leader_id))
    return member


def _set_role(member: Membership, *, leader: bool) -> None:
    if leader and member.account.managed_by_id:
        raise bad_field("role", "conflict", "A leader needs an account of their own. Release this one first.")
    if not leader:
        authority.require_another_leader(member)
    member.leader = leader
    member.save()


def _destination(club_id: str, leader_id: str) -> Club:
    try:
        return authority.led_club(club_id, leader_id)
    except Problem:
        raise bad_field("club", "unknown_club", "You lead no open club with that id.") from None


def _move(member: Membership, target: Club) -> None:
    """With the account's games and its code."""
    account = authority.require_managed(member)
    authority.require_room(target, 1)
    part(member.club_id, account.id)
    account.managed_by = member.club = target
    account.save(update_fields=["managed_by"])
    member.save()


@transaction.atomic
def remove(club_id: str, leader_id: str, username: str) -> None:
    """A managed account is signed out. It stays its club's until it is restored, or erased."""
    member = authority.lock_member(club_id, leader_id, username)
    if member.removed_at:
        return
    authority.require_another_leader(member)
    member.removed_at, member.leader = database_time(), False
    member.save()
    if member.account.managed_by_id:
        revoke(member.account_id)
    part(club_id, member.account_id)


@transaction.atomic
def restore(club_id: str, leader_id: str, username: str) -> Membership:
    member = authority.lock_member(club_id, leader_id, username)
    if member.removed_at:
        authority.require_room(member.club, 1)
        require_room_for_a_club(member.account)
        member.removed_at = None
        member.save()
    return member


@transaction.atomic
def set_released(club_id: str, leader_id: str, username: str, *, released: bool) -> Membership:
    """The club manages it until its owner has chosen a password: see `accounts.actions.take_over`."""
    member = authority.lock_member(club_id, leader_id, username)
    account = authority.require_managed(member)
    Enrolment.objects.filter(account=account).update(released_at=Now() if released else None)
    return member
