"""What is sent twice counts once: a confirmation by its form's id, and a request by its key."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction

from core.ids import digest
from core.problems import Problem
from games.engine.state import JsonObject
from games.models import SubmittedForm


class AlreadySent(Exception):
    pass


@contextmanager
def once(form_id: str) -> Iterator[None]:
    """A form whose action fails may be sent again."""
    key = digest(form_id)
    if form_id and not SubmittedForm.objects.get_or_create(id=key)[1]:
        raise AlreadySent
    try:
        yield
    except Exception:
        SubmittedForm.objects.filter(id=key).delete()
        raise


@transaction.atomic
def once_by_key(key: str, request_hash: str, work: Callable[[], JsonObject]) -> JsonObject:
    """The key is stored with the work or not at all. A repeat that comes meanwhile waits for both."""
    sent, is_new = SubmittedForm.objects.get_or_create({"request_hash": request_hash}, id=digest(key))
    if is_new:
        sent.outcome = work()
        sent.save()
    return _outcome(sent, request_hash)


def once_in_steps(key: str, request_hash: str, work: Callable[[], JsonObject]) -> JsonObject:
    """For work that commits as it goes, and skips what has been done. A repeat finishes one cut short."""
    sent = SubmittedForm.objects.filter(id=digest(key)).first()
    if sent is None:
        done = {"request_hash": request_hash, "outcome": work()}
        sent, _ = SubmittedForm.objects.get_or_create(done, id=digest(key))
    return _outcome(sent, request_hash)


def _outcome(sent: SubmittedForm, request_hash: str) -> JsonObject:
    if sent.request_hash != request_hash or sent.outcome is None:
        raise Problem("idempotency_mismatch")
    return dict(sent.outcome)
