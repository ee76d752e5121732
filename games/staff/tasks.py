from core.background import Queue, periodic
from games.staff.fair_play import weighing


@periodic("games.weigh_games", every=3, queue=Queue.UPKEEP)
def weigh_games() -> None:
    weighing.weigh_some()
