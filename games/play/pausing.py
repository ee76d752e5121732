"""Pausing and resuming a game that is locked, for staff and for a tournament."""

from django.db.models import QuerySet

from games.engine import pausing
from games.engine.state import Pauser
from games.models import Game
from games.play.clock import compensate_for_outages
from games.play.loading import LoadedGame
from games.play.store import apply

MAX_NOTE_LENGTH = 200


def pause(game: LoadedGame, by: Pauser, note: str) -> LoadedGame:
    if game.state.slow:  # What an outage took of its turn cannot be worked out afterwards.
        game = compensate_for_outages(game)
    return apply(game, pausing.pause(game.state, by, note, game.now))


def resume(game: LoadedGame, by: Pauser) -> LoadedGame:
    if game.state.slow and game.state.pause:  # With no timer running, this only notes that nothing is owed.
        game = compensate_for_outages(game)
    return apply(game, pausing.resume(game.state, by, game.now))


def paused_games() -> QuerySet[Game]:
    return Game.objects.filter(due_at__isnull=False, state__has_key="pause")
