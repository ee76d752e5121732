"""Tickets, and the pass that pairs them. Each change is made under its account's lock."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from accounts.actions import lock_active, require_own
from accounts.models import Account, Kind
from accounts.notifications import account_topic
from accounts.relations import blocks_among
from accounts.site import in_maintenance, require_no_maintenance
from core.sql import database_time
from core.wakeups import wake
from games.engine.rules import DEFAULT_RULESET, RULESETS
from games.lobby.paired import BATCH, Pairing, lock_players, start_games
from games.lobby.seating import empty_table, may_meet
from games.matchmaking import house, queries
from games.matchmaking.pairing import Pair, pair, pair_with_house, ready_for_house
from games.models import Origin, Ticket, Visibility
from games.play.clock import sweep
from games.play.store import CHANCE
from games.ratings.queries import rating_of, strength


class TicketState(NamedTuple):
    """The ticket as its owner sees it, and the account's last event at that moment."""

    ticket: queries.TicketJson
    last_event: int


def join(account_id: str, ruleset: str | None = None, with_house: bool | None = None) -> TicketState:
    """A waiting ticket keeps whatever is not given."""
    with _locked(account_id) as (account, ticket, now):
        status = queries.status_of(ticket, now)
        if status != queries.MATCHED:
            require_no_maintenance()
            ticket = ticket or Ticket(account=account, kind=account.kind)
            if status == queries.IDLE or ruleset not in (None, ticket.ruleset):
                ticket.ruleset, ticket.waiting_since = ruleset or DEFAULT_RULESET, now
                ticket.rating = strength(rating_of(account_id, ticket.ruleset), now).rating
            if status == queries.IDLE or with_house is not None:
                ticket.house = bool(with_house) and account.kind == Kind.BOT
            ticket.seen_at = now
            ticket.save()
        return TicketState(queries.present_ticket(ticket, now), account.last_event)


def look(account_id: str, *, renew: bool) -> TicketState:
    with _locked(account_id) as (account, ticket, now):
        if renew and queries.status_of(ticket, now) == queries.WAITING:
            Ticket.objects.filter(account=account).update(seen_at=now)
        return TicketState(queries.present_ticket(ticket, now), account.last_event)


def cancel(account_id: str) -> TicketState:
    with _locked(account_id) as (account, ticket, now):
        if ticket and ticket.waiting_since:
            ticket.waiting_since = None
            ticket.save()
            wake(account_topic(account_id))
        return TicketState(queries.present_ticket(ticket, now), account.last_event)


@contextmanager
def _locked(account_id: str) -> Iterator[tuple[Account, Ticket | None, datetime]]:
    with transaction.atomic():
        account = lock_active(account_id)
        require_own(account)
        yield account, queries.ticket_of(account_id), database_time()


# Tournaments share this worker. Pairs that do not fit in the time are left for the next pass.
SECONDS_A_PASS = 2


class Match(NamedTuple):
    ruleset: str
    pair: Pair


def pair_queue() -> None:
    """Passes that run at once choose much the same pairs, and each starts those that no other has taken."""
    now = database_time()
    matches = {match.pair[0].id: match for match in choose_matches(now)}
    stop, crowded = time.monotonic() + SECONDS_A_PASS, len(matches) > BATCH
    while matches and not in_maintenance():
        if crowded:
            sweep()  # Its own task cannot run until this one ends.
        with transaction.atomic():
            if not (taken := _take_a_batch(matches)):
                break
            start_matches([matches.pop(account_id) for account_id in taken], now)
        if time.monotonic() > stop:
            break


def _take_a_batch(account_ids: Collection[str]) -> list[str]:
    """Locks those who have waited longest, of the ones who are still waiting and are not locked."""
    waiting = Account.objects.filter(id__in=list(account_ids), ticket__waiting_since__isnull=False)
    free = waiting.order_by("ticket__waiting_since").select_for_update(
        of=["self"], no_key=True, skip_locked=True
    )
    return list(free.values_list("id", flat=True)[:BATCH])


def choose_matches(now: datetime) -> list[Match]:
    """Those who have waited longest come first."""
    pools = queries.pools(now)
    crowd = {player.id for pool in pools.values() if len(pool) > 1 for player in pool}
    barred = queries.resting_pairs(now, crowd) | queries.blocked_pairs(now) if crowd else set()
    matches = []
    for (ruleset, _), pool in pools.items():
        pairs = pair(pool, barred)
        if lonely := ready_for_house(pool, pairs, barred):
            pairs += pair_with_house(lonely, house.as_queued(ruleset))
        matches += [Match(ruleset, found) for found in pairs]
    return sorted(matches, key=lambda match: -match.pair[0].waited)


@transaction.atomic
def start_matches(matches: Sequence[Match], chosen_at: datetime) -> None:
    """But for any whose tickets have changed since it was chosen: cancelled, moved, or paired already."""
    accounts, offers = lock_players({player.id for match in matches for player in match.pair})
    now, blocks = database_time(), blocks_among(accounts)
    tickets = queries.attended(now).filter(waiting_since__lte=chosen_at).in_bulk(accounts)
    pairings, used = [], []
    for name, queued in matches:
        players = [accounts[player.id] for player in CHANCE.sample(queued, 2) if player.id in accounts]
        players.sort(key=lambda account: bool(account.house))
        if len(players) < 2 or not _willing(players, tickets, name):
            continue
        if frozenset(each.id for each in players) in blocks or not may_meet(*players, heed_blocks=False):
            continue
        rules, options = RULESETS[name].rules, RULESETS[name].against_player
        table = empty_table(
            rules, options, Visibility.PUBLIC.value, now, origin=Origin.QUEUE.value, ranked=True
        )
        pairings.append(Pairing(table, players))
        for account, opponent in (players, players[::-1]):
            if ticket := tickets.pop(account.id, None):
                ticket.waiting_since, ticket.game_id, ticket.last_opponent_id = None, table.id, opponent.id
                used.append(ticket)
    start_games(pairings, offers)
    # Every one is there already. This is one short statement, where `bulk_update` has a CASE for each row.
    changed = ["waiting_since", "game", "last_opponent"]
    Ticket.objects.bulk_create(used, update_conflicts=True, update_fields=changed, unique_fields=["account"])


def _willing(players: Sequence[Account], tickets: Mapping[str, Ticket], ruleset: str) -> bool:
    wanted = [tickets.get(account.id) for account in players if not account.house]
    return all(each and each.ruleset == ruleset and (each.house or not players[1].house) for each in wanted)
