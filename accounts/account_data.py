from accounts.api import token_info
from accounts.data_parts import Batches, Part, each_row
from accounts.models import Account, AccountEvent, LastSeen, Suspension
from accounts.notifications import account_events


def _events(account: Account) -> Batches:
    page = account_events(account.id, None)
    yield page.events
    while page.more:
        page = account_events(account.id, page.cursor)
        yield page.events


DOWNLOAD: dict[str, Part] = {
    "last_seen": lambda account: iter([LastSeen.objects.filter(account=account).values("at")]),
    "former_name": lambda account: iter([account.former_names.exclude(username=None).values("username")]),
    "token": each_row(lambda account: account.tokens.select_related("app"), token_info),
    "event": _events,
}


def erase(account: Account) -> None:
    LastSeen.objects.filter(account=account).delete()
    Suspension.objects.filter(account=account).delete()
    AccountEvent.objects.filter(account=account).delete()
