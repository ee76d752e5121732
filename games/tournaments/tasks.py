from core.background import periodic
from games.tournaments import rounds


@periodic("games.advance_tournaments", every=0.5, when=rounds.wanting_a_visit)
def advance_tournaments() -> bool:
    return rounds.advance_all()
