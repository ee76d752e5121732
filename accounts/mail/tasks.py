from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from accounts.mail.letters import CONFIRMATIONS_COUNT_FOR
from accounts.mail.outbox import due_mails, send_next_mail
from accounts.models import Mail, Purpose
from core.background import sender
from core.old_rows import old_rows


@sender("mail", rest=1, when=lambda: [due_mails()])
def send_mail() -> bool:
    return send_next_mail()


@old_rows("accounts.mail.clear_old_rows")
def clear_old_rows(now: datetime) -> Iterator[QuerySet[Any]]:
    yield Mail.objects.filter(created_at__lt=now - CONFIRMATIONS_COUNT_FOR).exclude(purpose=Purpose.ERASE)
