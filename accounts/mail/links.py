"""The tokens in mailed links. None is stored: each is signed with what must still hold when it is used."""

from datetime import timedelta
from enum import Enum

from django.conf import settings
from django.core.signing import BadSignature, TimestampSigner

from accounts.actions import lock_accounts
from accounts.models import Account, Email
from core.ids import ID_LENGTH
from core.problems import Problem


class Link(Enum):
    CONFIRM = "/#/confirm-email?token="
    RESET = "/#/reset-password?token="
    UNSUBSCRIBE = "/mail/unsubscribe/"


LASTS = {Link.CONFIRM: timedelta(days=1), Link.RESET: timedelta(hours=1), Link.UNSUBSCRIBE: None}


def url_for(link: Link, email: Email) -> str:
    return settings.SITE_URL + link.value + _signer(link, email.account, email).sign(email.account_id)


def lock_for(link: Link, token: str) -> Email:
    """Whose link it is, with the account locked until the transaction ends."""
    token = token.rpartition("token=")[2]  # A whole link will do, too.
    account_id = token[:ID_LENGTH]
    email = Email.objects.filter(account=account_id)
    if account_id.isalnum() and email.exists():
        account, found = lock_accounts([account_id]).get(account_id), email.first()
        if account and found:
            try:
                _signer(link, account, found).unsign(token, LASTS[link])
            except BadSignature:
                pass
            else:
                found.account = account
                return found
    raise Problem("link_expired")


def _signer(link: Link, account: Account, email: Email) -> TimestampSigner:
    """Using a link changes the password or the nonce, so it works once. Unsubscribing can be repeated."""
    holds = email.address if link is Link.UNSUBSCRIBE else f"{email.nonce} {account.password}"
    return TimestampSigner(sep=".", salt=f"{link.name} {holds}")
