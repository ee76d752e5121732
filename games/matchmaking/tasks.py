from core.background import periodic
from games.matchmaking import actions, house


@periodic("games.pair", every=0.5)
def pair() -> None:
    actions.pair_queue()


@periodic("games.sync_house_bots", every=2)
def sync_house_bots() -> None:
    house.sync_house_bots()
