"""Giving an account a name: not one that passes for the service's, nor one that anybody has had."""

import re

from django.db import IntegrityError

from accounts.models import Account, FormerName, RetiredName, SiteSettings, sealed, was_given_up
from core.ids import new_id
from core.problems import Problem

_OFFICIAL = "admin(istrator)?s?|moderators?|staff|support|system|sysop|official|operator|computer|seabattle"
_RESERVED = re.compile(rf"(the)?(({_OFFICIAL})(team|bot)?)+\d*")


def is_reserved(username: str) -> bool:
    """Such as `Admin`, `sea_battle-staff` and `moderator2`, but not `badminton`."""
    return bool(_RESERVED.fullmatch(re.sub("[_-]", "", username.lower())))


def is_taken(username: str) -> bool:
    return Account.objects.any_named(username) is not None or was_given_up(username)


def save_with_name(account: Account, username: str) -> None:
    """In a transaction, for an account that is new or locked."""
    account.take_name(username)
    try:
        account.save()
    except IntegrityError:
        raise Problem("username_taken") from None
    # After the save, which waits for any rename or deletion that is just giving this name up.
    if was_given_up(username, except_by=account):
        raise Problem("username_taken")


def retire_names(account: Account) -> None:
    """Part a locked account from its name and its former ones, which stay taken. The caller saves it."""
    former = FormerName.objects.filter(account=account)
    if hashes := [*filter(None, [account.name_hash]), *former.values_list("name_hash", flat=True)]:
        salt = _name_salt()
        retired = [RetiredName(seal=sealed(each, salt)) for each in hashes]
        RetiredName.objects.bulk_create(retired, ignore_conflicts=True)
        former.delete()
    account.username = account.name_hash = None


def _name_salt() -> str:
    SiteSettings.objects.get_or_create(id=SiteSettings.ID)
    SiteSettings.objects.filter(name_salt="").update(name_salt=new_id())
    return SiteSettings.objects.get().name_salt
