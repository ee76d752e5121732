"""Pairs that trade wins: they meet again and again, and one gives up almost at once."""

from typing import NamedTuple

from django.db.models import Count, Q

from accounts.models import Account
from games.models import Seat

# A game is thrown if it ends before a player has fired so many shots.
FEW_SHOTS = 10
THROWN_TO_STAND_OUT = 5
SHOWN = 20


class Rivalry(NamedTuple):
    """Of the rated games that still count. `wins` are the first account's."""

    opponent: Account
    games: int
    wins: int
    thrown: int

    @property
    def stands_out(self) -> bool:
        return self.thrown >= THROWN_TO_STAND_OUT and 2 * self.thrown >= self.games


def rivalries(account_id: str) -> list[Rivalry]:
    """Those with the most thrown games first. Nobody can come to terms with a house bot."""
    seats = Seat.objects.filter(account=account_id, rated=True, won__isnull=False, opponent__house=None)
    counts = seats.values_list("opponent").annotate(
        games=Count("won"),
        wins=Count("won", filter=Q(won=True)),
        thrown=Count("won", filter=Q(shots__lt=FEW_SHOTS)),
    )
    rows = list(counts.order_by("-thrown", "-games", "opponent_id")[:SHOWN])
    opponents = Account.objects.in_bulk([row[0] for row in rows])
    return [Rivalry(opponents[opponent_id], *figures) for opponent_id, *figures in rows]
