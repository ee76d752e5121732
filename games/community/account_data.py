from django.db.models import Q

from accounts.data_parts import Part, batches, single
from accounts.models import Account, Block, Follow, Preferences
from accounts.relations import preferences_of
from games.community import queries

DOWNLOAD: dict[str, Part] = {
    "preferences": single(
        lambda account: queries.present_preferences(preferences_of(account.id), account.kind)
    ),
    "block": lambda account: map(queries.present_blocks, batches(queries.blocks_of(account.id))),
    "follow": lambda account: map(queries.present_follows, batches(queries.follows_of(account.id))),
    "report": lambda account: (
        queries.present_reports(batch, account.id) for batch in batches(queries.reports_by(account.id))
    ),
}


def erase(account: Account) -> None:
    for links in (Block.objects, Follow.objects):
        links.filter(Q(account=account) | Q(other=account)).delete()
    Preferences.objects.filter(account=account).delete()
