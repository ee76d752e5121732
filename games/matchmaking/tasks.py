from django.db.models.functions import Now

from core.background import periodic
from games.matchmaking import actions, house, queries


@periodic("games.pair", every=0.5, when=lambda: [queries.attended(Now())])
def pair() -> None:
    actions.pair_queue()


@periodic("games.sync_house_bots", every=60)
def sync_house_bots() -> None:
    """The setting changes only with a restart, and a `clock` worker begins with a round of each task."""
    house.sync_house_bots()
