from celery import shared_task

from games.tournaments import rounds


@shared_task(name="games.advance_tournaments")
def advance_tournaments() -> None:
    rounds.advance_all()
