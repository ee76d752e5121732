"""Celery's tasks. Each may run twice, late or not at all."""

from celery import shared_task

from games.actions import analysis, clock, computer, housekeeping, pairing
from games.actions.jobs import Job, do_next


@shared_task(name="games.sweep")
def sweep() -> None:
    clock.sweep()


@shared_task(name=Job.COMPUTER_SHOT.value)
def computer_shot(game_id: str, number: int) -> None:
    do_next(Job.COMPUTER_SHOT, computer.take_shot, game_id, number)


@shared_task(name="games.pair")
def pair() -> None:
    pairing.pair_queue()


@shared_task(name=Job.ANALYSE.value)
def analyse(game_id: str) -> None:
    do_next(Job.ANALYSE, analysis.work_out, game_id)


@shared_task(name="games.clear_old_rows")
def clear_old_rows() -> None:
    housekeeping.clear_old_rows()
