from core.background import periodic
from games.matchmaking import actions, house


@periodic("games.pair", every=0.5)
def pair() -> None:
    actions.pair_queue()


@periodic("games.keep_house", every=2)
def keep_house() -> None:
    house.keep_house()
