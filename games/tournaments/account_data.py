from django.db.models import Q

from accounts.data_parts import Batches, Part, batches
from accounts.models import Account
from accounts.privacy import Viewer
from games.models import CoOrganiser, HistoryEntry
from games.tournaments.presenters import present_history_entry, present_tournaments
from games.tournaments.queries import tournaments_of


def _tournaments(account: Account) -> Batches:
    return (present_tournaments(batch, account.id) for batch in batches(tournaments_of(account.id)))


def _changes(account: Account) -> Batches:
    viewer = Viewer(account.id)
    entries = HistoryEntry.objects.filter(Q(by=account) | Q(account=account))
    for batch in batches(entries.select_related("by", "account", "match")):
        yield [
            {"tournament": entry.tournament_id, **present_history_entry(entry, [], viewer)} for entry in batch
        ]


DOWNLOAD: dict[str, Part] = {"tournament": _tournaments, "tournament_change": _changes}


def erase(account: Account) -> None:
    CoOrganiser.objects.filter(account=account).delete()
    HistoryEntry.objects.filter(by=account).update(reason="")
