"""Giving an account a name: not one that passes for the service's, nor one that anybody has had."""

import re

from django.db import IntegrityError

from accounts.models import Account, FormerName
from core.problems import Problem

_OFFICIAL = "admin(istrator)?s?|moderators?|staff|support|system|sysop|official|operator|computer|seabattle"
_RESERVED = re.compile(rf"(the)?(({_OFFICIAL})(team|bot)?)+\d*")


def is_reserved(username: str) -> bool:
    """Such as `Admin`, `sea_battle-staff` and `moderator2`, but not `badminton`."""
    return bool(_RESERVED.fullmatch(re.sub("[_-]", "", username.lower())))


def save_with_name(account: Account, username: str) -> None:
    """In a transaction, for an account that is new or locked."""
    account.take_name(username)
    try:
        account.save()
    except IntegrityError:
        raise Problem("username_taken") from None
    # After the save, which waits for any rename that is just giving this name up.
    if FormerName.objects.filter(name_hash=account.name_hash).exclude(account=account).exists():
        raise Problem("username_taken")
