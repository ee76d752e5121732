"""A game can be left, or called off, as soon as it starts. Done over and over, that would fill the database.

So whoever does it too often rests: an entrant's own matches, or an organiser's tournaments, start no game.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from core.rate_limits import tally, wait_for
from core.turns import Asker
from games.engine.state import Reason
from games.models import Entrant, Tournament
from games.play.loading import LoadedGame


def count_abandoned(
    tournament: Tournament, games: Iterable[LoadedGame], entrants: Mapping[str, Entrant]
) -> None:
    """`entrants` are those of these ended games, by account."""
    to_blame = Counter[Asker]()
    for game in games:
        if game.state.reason is Reason.LEFT and game.state.winner is not None:
            to_blame[of_entrant(entrants[game.account_ids[1 - game.state.winner]])] += 1
        elif game.state.reason in (Reason.ADJUDICATED, Reason.STAFF):
            to_blame[of_organiser(tournament)] += 1
    for asker, count in to_blame.items():
        tally("abandoned_games", asker.account_id, count)
        tally("abandoned_from_address", asker.place, count)


def seconds_of_rest(asker: Asker) -> int:
    return max(wait_for("abandoned_games", asker.account_id), wait_for("abandoned_from_address", asker.place))


def of_entrant(entrant: Entrant) -> Asker:
    return Asker(entrant.made_from, entrant.account_id)


def of_organiser(tournament: Tournament) -> Asker:
    """Counted apart from what its account and its address leave as entrants."""
    return Asker(
        tournament.made_from and f"{tournament.made_from} organising", f"{tournament.organiser_id} organising"
    )
