"""Mail as files, for a service with no mail server."""

from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.utils import timezone

from core.ids import new_id


class FileForEach(BaseEmailBackend):
    """Django's own can put two mails of one second in one file, and erasing either would take both."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        folder = Path(getattr(settings, "EMAIL_FILE_PATH"))  # noqa: B009  (set only with this backend)
        folder.mkdir(parents=True, exist_ok=True)
        for message in email_messages:
            name = f"{timezone.now():%Y%m%d-%H%M%S}-{new_id()}.log"
            (folder / name).write_bytes(message.message().as_bytes())
        return len(email_messages)


def erase_files(account_id: str) -> None:
    """Every mail has its account's id, in a link or in the header `Sea-Battle-Account`."""
    if folder := getattr(settings, "EMAIL_FILE_PATH", None):
        for file in Path(folder).glob("*.log"):
            if account_id.encode() in file.read_bytes():
                file.unlink(missing_ok=True)
