"""The pairing pass, which alone makes ranked games. Any number may run at once."""

import time
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from core.sql import database_time
from games.actions.chance import CHANCE
from games.actions.offers import lock_and_close_offers
from games.actions.seating import announce_start, new_table, seat_account
from games.engine.rules import RULESETS
from games.models import Ticket, Visibility
from games.queries import tickets
from games.queries.ratings import rating_of, strength
from games.ranking.pairing import Pair, pair

# The sweep shares this worker. Pairs that do not fit in the time are left for the next pass.
SECONDS_A_PASS = 0.25


class Match(NamedTuple):
    ruleset: str
    pair: Pair


def pair_queue() -> None:
    now = database_time()
    matches = choose_matches(now)
    stop = time.monotonic() + SECONDS_A_PASS
    for match in matches:
        start_game(match, now)
        if time.monotonic() > stop:
            break


def choose_matches(now: datetime) -> list[Match]:
    """Those who have waited longest come first."""
    pools = {name: pool for name, pool in tickets.pools(now).items() if len(pool) > 1}
    if not pools:
        return []
    resting = tickets.resting_pairs(now, {seeker.id for pool in pools.values() for seeker in pool})
    matches = [Match(ruleset, found) for (ruleset, _), pool in pools.items() for found in pair(pool, resting)]
    return sorted(matches, key=lambda match: -match.pair[0].waited)


@transaction.atomic
def start_game(match: Match, chosen_at: datetime) -> None:
    """Unless either ticket has changed since it was chosen: cancelled, moved, or paired by another pass."""
    accounts = lock_and_close_offers([seeker.id for seeker in match.pair])
    if accounts is None:
        return
    now = database_time()
    unchanged = tickets.attended(now).filter(
        account__in=accounts, ruleset=match.ruleset, waiting_since__lte=chosen_at
    )
    if unchanged.count() < 2:
        transaction.set_rollback(True)  # Their offers stay open.
        return
    ruleset = RULESETS[match.ruleset]
    players = CHANCE.sample(list(accounts.values()), 2)
    table = new_table(ruleset.rules, ruleset.against_player, Visibility.PUBLIC.value, ranked=True)
    for seat, account in enumerate(players):
        rating = strength(rating_of(account.id, match.ruleset), now).rating
        table = seat_account(table, seat, account, round(rating))
        Ticket.objects.filter(account=account).update(
            waiting_since=None, game=table.id, last_opponent=players[1 - seat]
        )
    announce_start(table, *players)
