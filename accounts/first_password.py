"""The link with which someone sets the password of an account that staff added. It is not stored."""

from datetime import timedelta

from django.core.signing import BadSignature, TimestampSigner

from accounts.actions import lock_accounts
from accounts.mail.links import Link
from accounts.models import Account
from core.ids import ID_LENGTH
from core.problems import Problem

LASTS = timedelta(days=7)
_MARK = "new."


def link_for(account: Account, site_url: str) -> str | None:
    """None once it has a password."""
    if account.has_usable_password() or account.deleted_at:
        return None
    return f"{site_url}{Link.RESET.value}{_MARK}{_signer(account).sign(account.id)}"


def lock_for(token: str) -> Account | None:
    """Whose link it is, locked until the transaction ends. None for a link of another kind."""
    token = token.rpartition("token=")[2]
    if not token.startswith(_MARK):
        return None
    signed = token.removeprefix(_MARK)
    account_id = signed[:ID_LENGTH]
    account = lock_accounts([account_id]).get(account_id) if account_id.isalnum() else None
    try:
        if account and _signer(account).unsign(signed, LASTS) == account.id:
            return account
    except BadSignature:
        pass
    raise Problem("link_expired")


def _signer(account: Account) -> TimestampSigner:
    """An account with no password has random letters in its place, so using the link voids it."""
    return TimestampSigner(sep=".", salt=f"first password {account.password}")
