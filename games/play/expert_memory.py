"""What Expert remembers of an account. It is worked out from ended games, and nothing of it is stored.

So it goes with the account: a deleted one never sits at a table again.
"""

from threading import Lock

from cachetools import LRUCache, cached
from django.db.models import Q

from accounts.models import Kind
from ai.opponent import MOST_FLEETS, STRANGER, Opponent
from core.board import Squares
from games.engine.rules import CUSTOM, Level
from games.engine.state import COMPUTER_SEAT
from games.models import Game, Seat
from games.play import log
from games.play.loading import LoadedGame, read_many

PLAYER_SEAT = 1 - COMPUTER_SEAT
# Only this many of an account's latest results are searched for games against Expert.
MOST_RESULTS = 500
# An opening is a player's first shots. Fewer are remembered than fleets, since each takes a game's log.
OPENING_SHOTS = 25
MOST_OPENINGS = 6
_GAMES_KEPT = 1000


@cached(LRUCache(_GAMES_KEPT), key=lambda game: game.id, lock=Lock())
def opponent_in(game: LoadedGame) -> Opponent:
    """The same for every shot of a game, so it is read once."""
    person = game.people[PLAYER_SEAT]
    if person is None:
        return STRANGER
    sides = [earlier.state.side(PLAYER_SEAT) for earlier in read_many(_earlier_games(game, MOST_FLEETS))]
    # A fleet that was never declared ready was not its player's choice.
    fleets = [tuple(ship.squares for ship in side.fleet) for side in reversed(sides) if side.ready]
    return Opponent(human=person.kind != Kind.BOT, fleets=tuple(fleets))


def openings_before(game: LoadedGame) -> list[Squares]:
    """The squares at which this game's player fired first, in each of their latest games against Expert."""
    openings = []
    for game_id in _earlier_games(game, MOST_OPENINGS):
        own = [shot for shot in log.shots(game_id) if shot["seat"] == PLAYER_SEAT and not shot["automatic"]]
        if own:
            openings.append(sum(1 << game.state.board.square(shot["square"]) for shot in own[:OPENING_SHOTS]))
    return openings


def _earlier_games(game: LoadedGame, most: int) -> list[str]:
    """Newest first: in this ruleset, against Expert or its house bot, and ended before this one was made.

    House rules have none, since two games of that name may have nothing else in common.
    """
    person = game.people[PLAYER_SEAT]
    if person is None or game.state.setup.rules.name == CUSTOM:
        return []
    results = Seat.objects.filter(account=person.id, won__isnull=False, ended_at__lte=game.created_at)
    latest = results.order_by("-ended_at").values("game")[:MOST_RESULTS]
    games = Game.objects.filter(id__in=latest, ruleset=game.state.setup.rules.name).filter(
        Q(setup__options__computer=Level.EXPERT.value) | Q(seat1__house=Level.EXPERT.value)
    )
    return list(games.order_by("-ended_at").values_list("id", flat=True)[:most])
