"""`Idempotency-Key`: a request to make something, sent again, gives what it made the first time."""

from datetime import datetime, timedelta

from django.db.models.functions import Now
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from accounts.models import Account
from core.ids import digest
from core.problems import Problem, bad_field
from games.models import IdempotencyKey

KEYS_ARE_KEPT = timedelta(hours=24)
MAX_KEY_LENGTH = 255


def key_header(made: str) -> OpenApiParameter:
    return OpenApiParameter(
        "Idempotency-Key",
        {"type": "string", "maxLength": MAX_KEY_LENGTH},
        OpenApiParameter.HEADER,
        description=f"A retry with the same key and body, within 24 hours, gives the same {made}.",
    )


def key_of(request: Request) -> str:
    key = request.headers.get("Idempotency-Key", "").strip()
    if len(key) > MAX_KEY_LENGTH:
        raise bad_field("Idempotency-Key", "max_length", f"Use at most {MAX_KEY_LENGTH} characters.")
    return key


def earlier_use(account: Account, key: str | None, fingerprint: str) -> IdempotencyKey | None:
    """For a locked account."""
    recent = IdempotencyKey.objects.filter(account=account, created_at__gt=Now() - KEYS_ARE_KEPT)
    earlier = recent.filter(key_hash=digest(key)).first() if key else None
    if earlier and earlier.request_hash != fingerprint:
        raise Problem("idempotency_mismatch")
    return earlier


def remember(
    account: Account,
    key: str | None,
    fingerprint: str,
    *,
    game_id: str | None = None,
    tournament_id: str | None = None,
) -> datetime:
    """Gives the time that the key has. What is made in bulk takes it as its own, and is found again by it."""
    now = timezone.now()
    if key:
        made = {"game_id": game_id, "tournament_id": tournament_id}
        IdempotencyKey.objects.update_or_create(
            {"request_hash": fingerprint, "created_at": now, **made}, account=account, key_hash=digest(key)
        )
    return now
