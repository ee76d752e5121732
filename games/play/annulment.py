"""Undoing a rated game's effect."""

from games.engine.state import Refused
from games.models import Game, Seat
from games.play.loading import LoadedGame
from games.ratings.actions import lock_players, record_changes, take_back


def annul(game: LoadedGame) -> None:
    """For a table that is locked. Its result then says so; its log stands."""
    result = game.result
    if result is None or not result["rated"]:
        raise Refused("wrong_phase", "Only a rated game can be annulled, and only once.")
    lock_players(game)
    record_changes(game, take_back(game, result["rating_changes"]), reversal=True)
    annulled = {**result, "rated": False, "unrated_because": "annulled", "rating_changes": []}
    Game.objects.filter(id=game.id).update(result=annulled)
    Seat.objects.filter(game=game.id).update(won=None)
