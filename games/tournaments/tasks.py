from core.background import periodic
from games.tournaments import rounds


@periodic("games.advance_tournaments", every=0.5)
def advance_tournaments() -> None:
    rounds.advance_all()
