"""Writing to an account's own log."""

from datetime import datetime
from typing import Any

from accounts.models import Account
from accounts.wakeups import wake
from games.engine.events import event
from games.models import AccountEvent
from games.queries.logs import account_topic


def tell(account: Account, kind: str, game_id: str, now: datetime, **carried: Any) -> None:
    """The account must be locked, and have been read under that lock."""
    account.last_event += 1
    account.save(update_fields=["last_event"])
    data = event(kind, now, game=game_id, **carried)
    AccountEvent.objects.create(account=account, number=account.last_event, data=data, created_at=now)
    wake(account_topic(account.id))
