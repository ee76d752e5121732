from accounts.data_parts import Part, single
from accounts.mail.actions import email_of
from accounts.mail.api import present_email
from accounts.models import Account, Email, Kind, Mail, Purpose

DOWNLOAD: dict[str, Part] = {"email": single(lambda account: present_email(email_of(account.id)))}


def erase(account: Account) -> None:
    # These go on counting against their mailboxes, of which they hold only a hash.
    Mail.objects.filter(account=account, purpose=Purpose.CONFIRM, sent_at__isnull=False).update(account=None)
    Email.objects.filter(account=account).delete()
    Mail.objects.filter(account=account).delete()
    if account.kind != Kind.GUEST:
        Mail.objects.create(purpose=Purpose.ERASE, account=account)
