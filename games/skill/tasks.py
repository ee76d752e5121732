from core.background import Queue, periodic
from games.skill import measuring


@periodic("games.measure_skill", every=2, queue=Queue.UPKEEP, when=lambda: [measuring.unmeasured()])
def measure_skill() -> None:
    measuring.measure_new_games()
