"""A device grant (RFC 8628) from its codes to its token. The toolkit keeps the rows."""

import re
import secrets
from datetime import timedelta
from typing import NamedTuple
from unicodedata import normalize

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from oauth2_provider.models import Application, DeviceGrant

from accounts.actions import lock_unchanged
from accounts.models import Account
from accounts.oauth.standing import WORKING
from core.rate_limits import charge

GRANT_TYPE = Application.GRANT_DEVICE_CODE
LIFETIME_SECONDS = 600
POLL_SECONDS = 5
SLOW_DOWN_SECONDS = 5
# A device that keeps to its interval can still have two polls arrive closer together.
JITTER_SECONDS = 1
# With no vowels or digits, a code spells no word and has no two signs that look alike (RFC 8628, 6.1).
LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


class Asking(NamedTuple):
    grant: DeviceGrant
    app: Application


def new_user_code() -> str:
    while True:
        code = _spelt("".join(secrets.choice(LETTERS) for _ in range(8)))
        if not DeviceGrant.objects.filter(user_code=code).exists():
            return code


def _spelt(typed: str) -> str:
    letters = re.sub("[^A-Z0-9]", "", normalize("NFKC", typed).upper())
    return f"{letters[:4]}-{letters[4:]}"


def allow_a_poll_at_once(device_code: str) -> None:
    """The toolkit makes a row as if it had just been polled."""
    earlier = F("last_checked") - timedelta(seconds=POLL_SECONDS)
    DeviceGrant.objects.filter(device_code=device_code).update(last_checked=earlier)


def polled_too_soon(client_id: str, device_code: str) -> bool:
    """Notes a poll of a grant that has no answer yet. One that comes early lengthens the interval."""
    now = timezone.now()
    grants = DeviceGrant.objects.filter(client_id=client_id, device_code=device_code)
    interval, last = grants.values_list("interval", "last_checked").get()
    early = bool(now < last + timedelta(seconds=interval - JITTER_SECONDS))
    grants.update(last_checked=now, interval=interval + SLOW_DOWN_SECONDS * early)
    return early


def find(typed: str, account: Account, address: str) -> Asking | None:
    """What asks under this code, unless someone else has answered it.

    Right codes count towards the limits too, or a guesser could clear the count with a code of their own.
    """
    charge("user_codes", account.id)
    charge("user_codes_from_address", address)
    live = DeviceGrant.objects.filter(user_code=_spelt(typed), expires__gt=timezone.now())
    grant = live.filter(Q(user=None) | Q(user=account)).first()
    app = grant and Application.objects.filter(WORKING, client_id=grant.client_id).first()
    return Asking(grant, app) if app else None


@transaction.atomic
def answer(grant: DeviceGrant, account: Account, *, allow: bool) -> bool:
    """Whether this answer stands. The first one does, so a double click is harmless."""
    lock_unchanged(account)
    status = DeviceGrant.AUTHORIZED if allow else DeviceGrant.DENIED
    open_to_it = Q(status=DeviceGrant.AUTHORIZATION_PENDING) | Q(status=status, user=account)
    return bool(DeviceGrant.objects.filter(open_to_it, id=grant.id).update(status=status, user=account))


def use_up(grant: DeviceGrant) -> bool:
    """Under its account's lock. Of two who race with a code, one gets False."""
    deleted, _ = DeviceGrant.objects.filter(id=grant.id).delete()
    return bool(deleted)
