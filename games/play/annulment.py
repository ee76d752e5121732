"""Undoing a rated game's effect."""

from games.engine.state import Refused
from games.models import Game, Seat
from games.play.loading import Table
from games.ratings.actions import lock_players, record_changes, take_back


def annul(table: Table) -> None:
    """For a table that is locked. Its result then says so; its log stands."""
    result = table.result
    if result is None or not result["rated"]:
        raise Refused("wrong_phase", "Only a rated game can be annulled, and only once.")
    lock_players(table)
    record_changes(table, take_back(table, result["rating_changes"]), reversal=True)
    annulled = {**result, "rated": False, "unrated_because": "annulled", "rating_changes": []}
    Game.objects.filter(id=table.id).update(result=annulled)
    Seat.objects.filter(game=table.id).update(won=None)
