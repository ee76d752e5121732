from celery import shared_task

from games.play.jobs import Job, do_next
from games.records import analysis


@shared_task(name=Job.ANALYSE.value)
def analyse(game_id: str) -> None:
    do_next(Job.ANALYSE, analysis.work_out, game_id)
