"""Annulling many of an account's games.

Each has a transaction and an entry of its own, since a game must be locked before its accounts.
"""

from contextlib import suppress
from typing import NamedTuple

from django.db.models import Q, QuerySet

from accounts.models import Account
from games.engine.state import Refused
from games.models import Game, StaffAction
from games.play import finish
from games.play.loading import UnreadableGame
from games.staff.actions.games import audited
from games.staff.authority import require_over_account
from games.staff.fair_play import measuring
from games.staff.queries import rated_games

# So that a bot's thousands of games do not outlast the request.
ANNULLED_AT_ONCE = 500


class Annulled(NamedTuple):
    """`own` games are those that the member of staff played in, and so must leave to another."""

    games: int
    remaining: int
    own: int


def annul_all(staff: Account, account_id: str, reason: str) -> Annulled:
    return _annul(staff, StaffAction.ANNUL_ALL, account_id, reason, rated_games(account_id))


def annul_pair(staff: Account, account_id: str, reason: str, opponent: str) -> Annulled:
    between = rated_games(account_id).filter(Q(seat0=opponent) | Q(seat1=opponent))
    return _annul(staff, StaffAction.ANNUL_PAIR, account_id, reason, between)


def _annul(
    staff: Account, action: StaffAction, account_id: str, reason: str, rated: QuerySet[Game]
) -> Annulled:
    require_over_account(staff, action, Account.objects.get(id=account_id))
    if not rated.exists():
        raise Refused("wrong_phase", "This account has no rated game to annul.")
    theirs = rated if staff.is_superuser else rated.exclude(Q(seat0=staff) | Q(seat1=staff))
    annulled, players = 0, set()
    for game_id in theirs.values_list("id", flat=True)[:ANNULLED_AT_ONCE]:
        # Someone else may have annulled it since the list was read.
        with suppress(Refused, UnreadableGame):
            with audited(staff, action, game_id, reason, account_id=account_id) as game:
                finish.annul(game)
            annulled += 1
            players.update(game.account_ids)
    measuring.refresh_pairs(players)
    remaining = theirs.count()
    return Annulled(annulled, remaining, rated.count() - remaining)
