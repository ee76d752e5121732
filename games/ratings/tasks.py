import time

from core.background import Queue, periodic
from core.sql import database_time
from games.models import Rating
from games.ratings.season_counting import catch_up

COUNTING_SECONDS = 2


@periodic("games.ratings.unlist_idle_players", every=900, queue=Queue.UPKEEP)
def unlist_idle_players() -> None:
    """Takes the ratings that have become provisional again out of the leaderboard's index."""
    unsettled = Rating.objects.filter(listed=True, settled_until__lt=database_time())
    # One row at a time, since the end of a game locks two.
    for rating_id in unsettled.values_list("id", flat=True):
        unsettled.filter(id=rating_id).update(settled_until=None)


@periodic("games.ratings.count_seasons", every=900, queue=Queue.UPKEEP)
def count_seasons() -> None:
    """Reading a table does the same, so this is for profiles. It stops soon: analyses may be waiting."""
    stop = time.monotonic() + COUNTING_SECONDS
    while catch_up(database_time()) and time.monotonic() < stop:
        pass
