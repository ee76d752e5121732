from core.background import Queue
from core.jobs import job
from games.play import jobs
from games.records import analysis


@job(jobs.ANALYSE, queue=Queue.ANALYSIS)
def analyse(game_id: str) -> None:
    analysis.work_out(game_id)
