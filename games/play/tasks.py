from celery import shared_task

from games.play import clock, computer, packing
from games.play.jobs import Job, do_next


@shared_task(name="games.sweep")
def sweep() -> None:
    clock.sweep()


@shared_task(name=Job.COMPUTER_SHOT.value)
def computer_shot(game_id: str, number: int) -> None:
    do_next(Job.COMPUTER_SHOT, computer.take_shot, game_id, number)


@shared_task(name="games.pack_logs")
def pack_logs() -> None:
    packing.pack_ended_games()
