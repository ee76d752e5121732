from accounts.data_parts import Batches, Part, batches
from accounts.models import Account
from games.models import Game, Seat


def _versions(account: Account) -> Batches:
    seats = Seat.objects.filter(account=account, version__gt="")
    for games in batches(Game.objects.filter(id__in=seats.values("game")).only("id")):
        yield seats.filter(game__in=games).values("game", "version")


DOWNLOAD: dict[str, Part] = {"game_version": _versions}


def erase(account: Account) -> None:
    """A label is its owner's own words."""
    Seat.objects.filter(account=account, version__isnull=False).update(version=None)
