from celery import shared_task

from core.background import Queue, periodic
from games.play import clock, computer, packing
from games.play.jobs import Job, do_next


@periodic("games.sweep", every=0.25)
def sweep() -> None:
    clock.sweep()


@shared_task(name=Job.COMPUTER_SHOT.value)
def computer_shot(game_id: str, number: int) -> None:
    do_next(Job.COMPUTER_SHOT, computer.take_shot, game_id, number)


@periodic("games.pack_logs", every=3, queue=Queue.UPKEEP)
def pack_logs() -> None:
    packing.pack_ended_games()
