from accounts.data_parts import Batches, Part, batches
from accounts.models import Account
from games.tournaments.presenters import present_tournaments
from games.tournaments.queries import tournaments_of


def _tournaments(account: Account) -> Batches:
    return (present_tournaments(batch, account.id) for batch in batches(tournaments_of(account.id)))


DOWNLOAD: dict[str, Part] = {"tournament": _tournaments}
