"""Registering and removing apps. They are public clients: PKCE stands in for a secret."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from oauth2_provider.models import Application

from accounts.actions import lock_active, require_own
from accounts.models import Token
from core.ids import new_id
from core.problems import Problem
from core.wakeups import access_topic, wake

MAX_APPS = 20
LOOPBACK = ("127.0.0.1", "::1", "localhost")
TERMINAL_CLIENT = "seabattle-play"
_PUBLIC = {"client_type": Application.CLIENT_PUBLIC, "client_secret": "", "hash_client_secret": False}

# A domain name in reverse (RFC 8252, 7.1). The dot keeps out `javascript:`, `data:`, `file:` and the like,
# and the slash keeps out `example.org:8000`.
_PRIVATE_USE = re.compile(r"[a-z][a-z0-9+-]*(\.[a-z0-9+-]+)+:/(?!//)", re.IGNORECASE | re.ASCII)


def is_private_use(uri: str) -> bool:
    return bool(_PRIVATE_USE.match(uri))


def is_safe_redirect(uri: str) -> bool:
    """HTTPS, plain HTTP to the user's own machine, or a scheme of the app's own."""
    try:
        parts = urlsplit(uri)
        parts.port  # noqa: B018  (raises if it is no port)
    except ValueError:
        return False
    plain = uri.isascii() and uri.isprintable() and not set(uri) & set(" #*\\") and "@" not in parts.netloc
    web = bool(parts.hostname) and parts.scheme in ("https", "http" if parts.hostname in LOOPBACK else None)
    # With nothing after its `//`, the address would lose that when the code is added.
    return plain and (web or (is_private_use(uri) and bool(parts.netloc or parts.path)))


def has_device_grant(app: Application) -> bool:
    """Only by its developer's choice, since anyone can send a stranger a code in such an app's name."""
    return bool(app.authorization_grant_type == Application.GRANT_DEVICE_CODE)


@transaction.atomic
def register_app(
    account_id: str, name: str, redirect_uris: Sequence[str] = (), *, device_grant: bool = False
) -> Application:
    account = lock_active(account_id)
    require_own(account)
    if settings.RATE_LIMITS and Application.objects.filter(user=account).count() >= MAX_APPS:
        raise Problem("too_many_apps", f"You have {MAX_APPS} apps. Delete one first.")
    grant_type = Application.GRANT_DEVICE_CODE if device_grant else Application.GRANT_AUTHORIZATION_CODE
    return Application.objects.create(
        client_id=new_id(),
        user=account,
        name=name,
        redirect_uris=" ".join(redirect_uris),
        authorization_grant_type=grant_type,
        **_PUBLIC,
    )


def register_terminal_client() -> None:
    """The one app with no developer. It is made when it is first used."""
    made_as = {"name": TERMINAL_CLIENT, "authorization_grant_type": Application.GRANT_DEVICE_CODE, **_PUBLIC}
    Application.objects.get_or_create(client_id=TERMINAL_CLIENT, defaults=made_as)


@transaction.atomic
def delete_app(account_id: str, app_id: str) -> None:
    """Its tokens go with it."""
    app = Application.objects.filter(user=account_id, client_id=app_id).first()
    if app is None:
        raise Problem("not_found", "You have no app with that id. `GET /apps` lists yours.")
    for holder in Token.objects.filter(app=app).values_list("account", flat=True).distinct():
        wake(access_topic(holder))
    app.delete()
