"""Registering and removing apps. They are public clients: PKCE stands in for a secret."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from oauth2_provider.models import Application

from accounts.actions import lock_active
from accounts.models import Kind, Token
from core.ids import new_id
from core.problems import Problem
from core.wakeups import access_topic, wake

MAX_APPS = 20
LOOPBACK = ("127.0.0.1", "::1", "localhost")


def is_safe_redirect(uri: str) -> bool:
    """HTTPS, or plain HTTP to the user's own machine."""
    try:
        parts = urlsplit(uri)
        parts.port  # noqa: B018  (raises if it is no port)
    except ValueError:
        return False
    plain = uri.isascii() and uri.isprintable() and not set(uri) & set(" #*\\") and "@" not in parts.netloc
    return (
        plain
        and bool(parts.hostname)
        and parts.scheme in ("https", "http" if parts.hostname in LOOPBACK else None)
    )


@transaction.atomic
def register_app(account_id: str, name: str, redirect_uris: Sequence[str]) -> Application:
    account = lock_active(account_id)
    if account.kind == Kind.GUEST:
        raise Problem("account_required")
    if settings.RATE_LIMITS and Application.objects.filter(user=account).count() >= MAX_APPS:
        raise Problem("too_many_apps", f"You have {MAX_APPS} apps. Delete one first.")
    return Application.objects.create(
        client_id=new_id(),
        user=account,
        name=name,
        redirect_uris=" ".join(redirect_uris),
        client_type=Application.CLIENT_PUBLIC,
        authorization_grant_type=Application.GRANT_AUTHORIZATION_CODE,
        client_secret="",
        hash_client_secret=False,
    )


@transaction.atomic
def delete_app(account_id: str, app_id: str) -> None:
    """Its tokens go with it."""
    app = Application.objects.filter(user=account_id, client_id=app_id).first()
    if app is None:
        raise Problem("not_found", "You have no app with that id. `GET /apps` lists yours.")
    for holder in Token.objects.filter(app=app).values_list("account", flat=True).distinct():
        wake(access_topic(holder))
    app.delete()
