"""An app works unless staff have turned it off, or its developer is suspended. Its tokens are only paused."""

from django.db.models import Q, QuerySet
from oauth2_provider.models import Application

from accounts.models import Token
from core.wakeups import access_topic, wake

WORKING = Q(turned_off=None, user__suspended_at=None)


def works(app: Application, *, lock: bool = False) -> bool:
    """Lock it before giving it a token, so that `refresh` cannot miss that token."""
    row = Application.objects.filter(id=app.id)
    if lock:
        list(row.select_for_update(no_key=True))
    return bool(row.filter(WORKING).exists())


def refresh(apps: QuerySet[Application]) -> None:
    """In the transaction that changes whether they work."""
    for app in apps.order_by("id"):
        tokens = Token.objects.filter(app=app)
        tokens.update(paused=not works(app, lock=True))
        for holder in tokens.values_list("account", flat=True).distinct():
            wake(access_topic(holder))
