from celery import shared_task

from games.staff.fair_play import weighing


@shared_task(name="games.weigh_games")
def weigh_games() -> None:
    weighing.weigh_some()
