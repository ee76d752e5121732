from core.background import Queue, periodic
from core.sql import database_time
from games.models import Rating


@periodic("games.ratings.unlist_idle_players", every=900, queue=Queue.UPKEEP)
def unlist_idle_players() -> None:
    """Takes the ratings that have become provisional again out of the leaderboard's index."""
    unsettled = Rating.objects.filter(listed=True, settled_until__lt=database_time())
    # One row at a time, since the end of a game locks two.
    for rating_id in unsettled.values_list("id", flat=True):
        unsettled.filter(id=rating_id).update(settled_until=None)
