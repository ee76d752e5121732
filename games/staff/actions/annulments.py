"""Annulling many of an account's games.

Each has a transaction and an entry of its own, since a game must be locked before its accounts.
"""

from contextlib import suppress
from typing import NamedTuple

from django.db.models import Q, QuerySet

from accounts.models import Account
from games.engine.state import Refused
from games.models import Game
from games.play import finish
from games.play.loading import UnreadableGame
from games.staff.actions.games import ANNUL, audited
from games.staff.authority import require_over_account
from games.staff.declaring import StaffAction, staff_action
from games.staff.fair_play import measuring
from games.staff.fair_play.pairs import rivalries
from games.staff.forms import PairForm
from games.staff.queries import rated_games

# So that a bot's thousands of games do not outlast the request.
ANNULLED_AT_ONCE = 500


class Annulled(NamedTuple):
    """`own` games are those that the member of staff played in, and so must leave to another."""

    games: int
    remaining: int
    own: int


def _between(account_id: str, opponent: str) -> QuerySet[Game]:
    return rated_games(account_id).filter(Q(seat0=opponent) | Q(seat1=opponent))


@staff_action(
    Account,
    "annul_all",
    "Annul all rated games",
    permission=ANNUL,
    warning="Each rated game, won or lost, is annulled for both players. It cannot be undone. "
    "Suspend the account first if it is still playing.",
    offered=lambda account: rated_games(account.id).exists(),
    rehearse=lambda staff, account_id, reason: _foresee(staff, rated_games(account_id)),
)
def annul_all(staff: Account, account_id: str, reason: str) -> Annulled:
    return _annul(staff, annul_all, account_id, reason, rated_games(account_id))


@staff_action(
    Account,
    "annul_pair",
    "Annul a pair's games",
    permission=ANNUL,
    warning="Each rated game between the two is annulled for both. Their other games stand.",
    offered=lambda account: rivalries(account.id),
    form=PairForm,
    rehearse=lambda staff, account_id, reason, opponent: _foresee(staff, _between(account_id, opponent)),
)
def annul_pair(staff: Account, account_id: str, reason: str, opponent: str) -> Annulled:
    return _annul(staff, annul_pair, account_id, reason, _between(account_id, opponent))


def _open_to(staff: Account, rated: QuerySet[Game]) -> QuerySet[Game]:
    if not rated.exists():
        raise Refused("wrong_phase", "This account has no rated game to annul.")
    return rated if staff.is_superuser else rated.exclude(Q(seat0=staff) | Q(seat1=staff))


def _foresee(staff: Account, rated: QuerySet[Game]) -> Annulled:
    theirs = _open_to(staff, rated).count()
    games = min(theirs, ANNULLED_AT_ONCE)
    return Annulled(games, theirs - games, rated.count() - theirs)


def _annul(
    staff: Account, action: StaffAction, account_id: str, reason: str, rated: QuerySet[Game]
) -> Annulled:
    require_over_account(staff, action, Account.objects.get(id=account_id))
    theirs = _open_to(staff, rated)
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
