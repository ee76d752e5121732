"""Sending the links and alerts that wait, in turns."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from accounts.mail.files import erase_files
from accounts.mail.letters import Letter, letter_for
from accounts.mail.sending import MOST_ATTEMPTS, Sending, pause_after, send
from accounts.models import Account, Mail, Purpose
from core.sql import database_time
from core.turns import MOST_CONSIDERED, Asker, Turns

_turns = Turns()


def send_next_mail() -> bool:
    """False if none is due. One that is cut off in the sending is tried again."""
    now = database_time()
    if (mail := _claim(now)) is None:
        return False
    row = Mail.objects.filter(id=mail.id)
    if mail.purpose == Purpose.ERASE:
        erase_files(mail.account_id or "")
        row.delete()
    elif (letter := letter_for(mail, now)) is None:
        row.delete()
    elif letter.not_before and letter.not_before > now:
        row.update(due_at=letter.not_before, attempts=mail.attempts - 1)
    else:
        _send(mail, letter, now)
    return True


def due_mails() -> QuerySet[Mail]:
    return Mail.objects.filter(due_at__lte=Now()).order_by("due_at")


@transaction.atomic
def _claim(now: datetime) -> Mail | None:
    due = due_mails()
    waiting = due.values_list("id", "asked_from", "account")[:MOST_CONSIDERED]
    for mail_id, asker in _turns.order((id_, Asker(address, by or "")) for id_, address, by in waiting):
        if mail := due.filter(id=mail_id).select_for_update(skip_locked=True).first():
            _turns.served(asker)
            mail.attempts += 1
            mail.due_at = now + pause_after(mail.attempts)
            mail.save()
            return mail
    return None


def _send(mail: Mail, letter: Letter, now: datetime) -> None:
    row = Mail.objects.filter(id=mail.id)
    accounts = ", ".join(letter.counts_as)
    sending = send(letter.to, letter.subject, letter.template, letter.context, Sea_Battle_Account=accounts)
    if sending is Sending.SENT:
        with transaction.atomic():
            row.delete()
            still_there = Account.objects.filter(id__in=letter.counts_as, deleted_at=None)
            sent = {"purpose": mail.purpose, "sent_at": now, "due_at": None}
            Mail.objects.bulk_create(
                Mail(account=account, sent_to=letter.counts_as[account.id], **sent) for account in still_there
            )
    elif sending is Sending.REFUSED or mail.attempts >= MOST_ATTEMPTS:
        row.update(failed=True, due_at=None, typed=None, to=None)
    else:
        row.update(failed=True)
