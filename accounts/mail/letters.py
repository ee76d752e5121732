"""What each waiting `Mail` says, to whom, and whether that mailbox may have it. It is decided at sending."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from accounts.mail.links import LASTS, Link, url_for
from accounts.models import Email, Mail, Purpose, name_hash
from core.ids import digest

ALLOWANCE = 3
CONFIRMATIONS_COUNT_FOR = timedelta(days=1)
ALERTS_COUNT_FOR = timedelta(hours=1)
# Once a mailbox has had its allowance of links to confirm it.
CONFIRMATIONS_APART = timedelta(hours=1)
MOST_ACCOUNTS_A_MAIL = 100
ALERTS = {
    Purpose.NEW_PASSWORD: "Your Sea Battle password was changed",
    Purpose.NEW_ADDRESS: "Your Sea Battle account has a new mail address",
    Purpose.NO_ADDRESS: "This address was removed from your Sea Battle account",
    Purpose.TAKEN_BACK: "Staff have set a new password for your Sea Battle account",
    Purpose.WEBHOOK_OFF: "A Sea Battle webhook of yours was turned off",
}


class Letter(NamedTuple):
    """`counts_as` has, by account, the allowance that it uses: a `Mail.sent_to`."""

    to: str
    subject: str
    template: str
    context: dict[str, Any]
    counts_as: dict[str, str]
    not_before: datetime | None = None


def letter_for(mail: Mail, now: datetime) -> Letter | None:
    """None if there is nobody to send it to, or they have had enough of its kind."""
    write = {Purpose.CONFIRM: _confirmation, Purpose.RESET: _reset}.get(Purpose(mail.purpose), _alert)
    return write(mail, now)


def _confirmation(mail: Mail, now: datetime) -> Letter | None:
    """Anyone can ask for one to any address, so the allowance is the mailbox's.

    Past it, an account that has had none there still gets one, later. So a stranger can delay the mailbox's
    owner, but not stop them.
    """
    held = _addresses().filter(account=mail.account_id, nonce=mail.nonce or "").first()
    if not (held and held.pending):
        return None
    mailbox, not_before = digest(_mailbox(held.pending)), None
    earlier = list(_sent(mail, mailbox, now - CONFIRMATIONS_COUNT_FOR))
    if len(earlier) >= ALLOWANCE:
        if any(each.account_id == mail.account_id for each in earlier):
            return None
        not_before = max(each.sent_at or now for each in earlier) + CONFIRMATIONS_APART
    context = {"links": [(held.account.username, url_for(Link.CONFIRM, held))]}
    subject = "Confirm your address for Sea Battle"
    return Letter(held.pending, subject, "confirm", context, {held.account_id: mailbox}, not_before)


def _reset(mail: Mail, now: datetime) -> Letter | None:
    """Only an account's own links that still work count, so whoever uses them up has left it with those."""
    typed = mail.typed or ""
    meant = Q(address__iexact=typed) if "@" in typed else Q(account__name_hash=name_hash(typed))
    found = _addresses().filter(meant, address__isnull=False).order_by("account__created_at")
    holders = list(found[:MOST_ACCOUNTS_A_MAIL])
    counts_as = {held.account_id: digest(f"{held.nonce} {held.account.password}") for held in holders}
    since = now - (LASTS[Link.RESET] or timedelta())
    if all(_sent(mail, each, since).count() >= ALLOWANCE for each in counts_as.values()):
        return None
    context = {"links": [(held.account.username, url_for(Link.RESET, held)) for held in holders]}
    # The address as it is stored, never as it was typed. Both are ASCII, so they differ by case at most.
    return Letter(holders[0].address or "", "Reset your Sea Battle password", "reset", context, counts_as)


def _alert(mail: Mail, now: datetime) -> Letter | None:
    assert mail.account is not None
    allowance = digest(f"{mail.account.id} {mail.to}")
    if _sent(mail, allowance, now - ALERTS_COUNT_FOR).count() >= ALLOWANCE:
        return None
    context = {"purpose": mail.purpose, "username": mail.account.username, "at": mail.created_at}
    subject = ALERTS[Purpose(mail.purpose)]
    return Letter(mail.to or "", subject, "alert", context, {mail.account.id: allowance})


def _addresses() -> QuerySet[Email]:
    return Email.objects.filter(account__suspended_at=None).select_related("account")


def _sent(like: Mail, allowance: str, since: datetime) -> QuerySet[Mail]:
    return Mail.objects.filter(sent_to=allowance, purpose=like.purpose, sent_at__gt=since)


def _mailbox(address: str) -> str:
    """Many providers pass over dots, and whatever follows a plus sign."""
    name, _, domain = address.lower().rpartition("@")
    return f"{name.partition('+')[0].replace('.', '')}@{domain}"
