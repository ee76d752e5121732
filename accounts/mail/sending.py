"""Writing a mail, and sending the links that have been asked for."""

import logging
from datetime import timedelta
from email.utils import make_msgid, parseaddr
from smtplib import SMTPRecipientsRefused
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.template.loader import render_to_string

from accounts.mail.links import Link, url_for
from accounts.models import Email, Mail, Purpose, name_hash
from core.ids import digest
from core.sql import database_time

FIRST_RETRY = timedelta(seconds=15)
MOST_ATTEMPTS = 8
# Links of one purpose that one mailbox gets, whoever asks. A reset's link lasts as long as its window, so
# a stranger who uses these up has left the owner with links that work.
MOST_LINKS = 3
WINDOWS = {Purpose.CONFIRM: timedelta(days=1), Purpose.RESET: timedelta(hours=1)}
LINKS = {Purpose.CONFIRM: Link.CONFIRM, Purpose.RESET: Link.RESET}
SUBJECTS = {
    Purpose.CONFIRM: "Confirm your address for Sea Battle",
    Purpose.RESET: "Reset your Sea Battle password",
}
MOST_ACCOUNTS_A_MAIL = 10

logger = logging.getLogger(__name__)


def send(to: str, subject: str, template: str, context: dict[str, Any], **headers: str) -> bool:
    """False if it is worth trying again. It is plain text, and no header holds what a user wrote but `to`."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers["Auto-Submitted"] = "auto-generated"
    # Django's own would name this machine.
    headers["Message-ID"] = make_msgid(domain=parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2])
    body = render_to_string(f"mail/{template}.txt", {**context, "site": settings.SITE_URL})
    try:
        EmailMessage(subject, body, to=[to], headers=headers).send()
    except SMTPRecipientsRefused as refusal:
        codes = [code for code, _ in refusal.recipients.values()]
        logger.warning("The mail server refused a recipient, with %s", codes)
        return min(codes) >= 500
    except OSError as error:
        logger.error("A mail could not be sent: %r", error)
        return False
    return True


def send_next_link() -> bool:
    """False if none is due. One that is cut off in the sending is tried again."""
    with transaction.atomic():
        due = Mail.objects.filter(due_at__lte=Now()).order_by("due_at")
        mail = due.select_for_update(skip_locked=True).first()
        if mail is None:
            return False
        mail.due_at = database_time() + FIRST_RETRY * 2**mail.attempts
        mail.attempts += 1
        mail.save()
    purpose, (to, holders) = Purpose(mail.purpose), _recipient(mail)
    mailbox, row = digest(_mailbox(to)), Mail.objects.filter(id=mail.id)
    lately = Mail.objects.filter(sent_to=mailbox, purpose=purpose, created_at__gt=Now() - WINDOWS[purpose])
    if not holders or lately.count() >= MOST_LINKS or mail.attempts > MOST_ATTEMPTS:
        row.delete()
        return True
    links = [(held.account.username, url_for(LINKS[purpose], held)) for held in holders]
    if send(to, SUBJECTS[purpose], purpose.value, {"links": links}):
        row.update(due_at=None, typed=None, sent_to=mailbox)
    return True


def _recipient(mail: Mail) -> tuple[str, list[Email]]:
    """An address as it is stored, never as it was typed, and the accounts to give links for."""
    active = Email.objects.filter(account__suspended_at=None).select_related("account")
    if mail.typed is None:
        holders = list(active.filter(account=mail.account_id, nonce=mail.nonce or "", pending__isnull=False))
        return (holders[0].pending or "" if holders else ""), holders
    meant = (
        Q(address__iexact=mail.typed) if "@" in mail.typed else Q(account__name_hash=name_hash(mail.typed))
    )
    holders = list(active.filter(meant, address__isnull=False).order_by("account__created_at")[:100])
    to = holders[0].address or "" if holders else ""
    # Case is ignored only for A to Z: two addresses that differ in any other letter are two mailboxes.
    same = [held for held in holders if (held.address or "").encode().lower() == to.encode().lower()]
    return to, same[:MOST_ACCOUNTS_A_MAIL]


def _mailbox(address: str) -> str:
    """Many providers pass over dots, and whatever follows a plus sign."""
    name, _, domain = address.lower().rpartition("@")
    return f"{name.partition('+')[0].replace('.', '')}@{domain}"
