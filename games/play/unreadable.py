"""Live games whose stored state cannot be read: finding them, and aborting one without that state."""

from typing import Any

from accounts.notifications import notify
from core import redis_client
from core.shapes import stamp
from core.sql import database_time
from core.wakeups import wake
from games.engine.state import Reason, Refused, Status
from games.models import Event, Game, Presence, Seat, Stall, Visibility
from games.play.finish import GameEnded
from games.play.loading import UNREADABLE_KEY, Result, read_many
from games.play.log import game_topic


def live_and_unreadable() -> list[str]:
    """Of those that a request or the sweep has lately failed on. The sweep tries each again every 5 s."""
    noted: Any = redis_client.attempt(lambda: redis_client.client().smembers(UNREADABLE_KEY))
    if not noted:
        return []
    live = Game.objects.filter(id__in=[game_id.decode() for game_id in noted], ended_at=None)
    game_ids = list(live.order_by("created_at").values_list("id", flat=True))
    mended = {game.id for game in read_many(game_ids)}
    return [game_id for game_id in game_ids if game_id not in mended]


def abort(game: Game) -> None:
    """For a row that is locked. Its state is left as it is, for whoever looks into the damage."""
    if game.ended_at:
        raise Refused("game_over", "This game has already ended.")
    now = database_time()
    result = Result(
        winner=None, reason=Reason.STAFF, rated=False, unrated_because="aborted", rating_changes=[]
    )
    ending = {"type": "game_ended", "at": stamp(now), "status": Status.ABORTED, "result": result}
    no_fleets = {"turn": None, "deadline": None, "fleets": [None, None], "salts": [None, None]}
    Event.objects.create(game=game, number=game.last_event + 1, data=ending | no_fleets)
    Game.objects.filter(id=game.id).update(
        status=Status.ABORTED, result=result, ended_at=now, due_at=None, last_event=game.last_event + 1
    )
    public = game.visibility == Visibility.PUBLIC
    Seat.objects.filter(game=game).update(live=False, ended_at=now, public=public, ruleset=game.ruleset)
    for waiting in (Presence, Stall):
        waiting.objects.filter(game=game).delete()
    told = [each for each in dict.fromkeys([game.seat0_id, game.seat1_id, game.invite_id]) if each]
    notify(
        told, GameEnded(type="game_ended", at=stamp(now), game=game.id, status=Status.ABORTED, result=result)
    )
    wake(game_topic(game.id))
