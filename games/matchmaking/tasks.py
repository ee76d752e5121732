from celery import shared_task

from games.matchmaking import actions


@shared_task(name="games.pair")
def pair() -> None:
    actions.pair_queue()
