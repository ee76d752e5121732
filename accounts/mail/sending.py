"""Handing one mail to the mail server, or with none, writing it to a file."""

import logging
from datetime import timedelta
from email.utils import make_msgid, parseaddr
from enum import Enum, auto
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPSenderRefused
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

FIRST_RETRY = timedelta(seconds=15)
# With each pause twice the last, these take an hour.
MOST_ATTEMPTS = 9

logger = logging.getLogger(__name__)


class Sending(Enum):
    SENT = auto()
    PUT_OFF = auto()
    REFUSED = auto()


def send(to: str, subject: str, template: str, context: dict[str, Any], **headers: str) -> Sending:
    """It is plain text, and no header holds what a user wrote but `to`."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers["Auto-Submitted"] = "auto-generated"
    # Django's own would name this machine.
    headers["Message-ID"] = make_msgid(domain=parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2])
    body = render_to_string(f"mail/{template}.txt", {**context, "site": settings.SITE_URL})
    try:
        EmailMessage(subject, body, to=[to], headers=headers).send()
    except SMTPRecipientsRefused as refusal:
        code = min(code for code, _ in refusal.recipients.values())
    except (SMTPSenderRefused, SMTPDataError) as refusal:
        code = refusal.smtp_code
    except OSError as error:  # A refused login too, which is no verdict on this mail.
        logger.error("A mail could not be sent: %r", error)
        return Sending.PUT_OFF
    else:
        return Sending.SENT
    # Not the server's words, which often quote the address.
    logger.error("The mail server refused a mail, with %s", code)
    return Sending.REFUSED if code >= 500 else Sending.PUT_OFF


def pause_after(attempts: int) -> timedelta:
    pause: timedelta = FIRST_RETRY * 2 ** (attempts - 1)
    return pause
