from celery import shared_task

from games.matchmaking import actions, house


@shared_task(name="games.pair")
def pair() -> None:
    actions.pair_queue()


@shared_task(name="games.keep_house")
def keep_house() -> None:
    house.keep_house()
