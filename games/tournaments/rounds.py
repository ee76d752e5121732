"""The pass that takes every tournament forward. Any number may run at once, and one may stop anywhere.

Each step is a transaction of its own that works from what is stored, so the next pass goes on from there.
"""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

from django.db.models import Count, F, Q
from django.db.models.functions import Now

from accounts.actions import lock_free_accounts
from accounts.models import Kind
from accounts.site import in_maintenance
from core import sql
from core.turns import Asker, Turns
from games.engine.endings import end
from games.engine.rules import FirstShot
from games.engine.state import SEATS, Reason
from games.lobby.paired import BATCH, Locked, Pairing, lock_players, start_games
from games.lobby.seating import MAX_LIVE_GAMES, empty_table
from games.models import Match, MatchGame, Origin, Stage, Tournament, Withdrawal
from games.models.tournaments import Cancellation
from games.play import store as games
from games.play.loading import UnreadableGame
from games.tournaments import abandoning, results, stages
from games.tournaments.rules.matches import Format, games_needed
from games.tournaments.store import Busy, locked, options_of, rules_of, state_of, withdrawn_seeds

# The sweep shares this worker. A turn is one visit, which starts or ends a batch of games.
SECONDS_A_PASS = 0.2
ENDINGS_A_VISIT = 18
# A crowded board's layouts take milliseconds each.
BATCH_WITH_HOUSE_RULES = 6
MAX_LIVE_GAMES_OF_BOTS = 64
LOOK_AT_OPEN_EVERY = timedelta(hours=1)
LOOK_AT_RUNNING_EVERY = timedelta(seconds=5)
LOOK_AT_SLOW_EVERY = timedelta(minutes=1)
OPEN_AT_MOST = timedelta(days=90)
ORGANISER_IS_ACTIVE = Q(organiser__suspended_at=None, organiser__deleted_at=None)

logger = logging.getLogger(__name__)
_turns = Turns()


def advance_all() -> None:
    stop = time.monotonic() + SECONDS_A_PASS
    with_news = MatchGame.objects.filter(counted=False, game__ended_at__isnull=False).values("tournament")
    orphans = Tournament.objects.filter(status=Stage.OPEN).exclude(ORGANISER_IS_ACTIVE).values("id")
    due = Tournament.objects.filter(
        Q(due_at__lte=Now()) | Q(id__in=with_news) | Q(id__in=orphans), due_at__isnull=False
    )
    rows = due.order_by("visited_at").values_list("id", "made_from", "organiser")
    waiting = {tournament_id: Asker(*organiser) for tournament_id, *organiser in rows}
    while waiting and time.monotonic() < stop:
        tournament_id, organiser = next(_turns.order(waiting.items()))
        _turns.served(waiting.pop(tournament_id))
        try:
            if advance(tournament_id):
                waiting[tournament_id] = organiser
        except Busy:
            pass
        except Exception as error:
            if sql.is_database_failure(error):
                raise
            logger.exception("The pass failed on tournament %s", tournament_id)
            with suppress(Busy), locked(tournament_id, wait=False) as tournament:
                tournament.visited_at = sql.database_time()  # It goes to the back.


def advance(tournament_id: str) -> bool:
    """One visit. True if another, at once, may find more to do."""
    with locked(tournament_id, wait=False) as tournament:
        tournament.visited_at = now = sql.database_time()
        if tournament.status == Stage.OPEN:
            return _start_if_due(tournament, now)
        if tournament.due_at is None:
            return False
        unhurried = options_of(tournament).slow and tournament.status == Stage.RUNNING
        tournament.due_at = now + (LOOK_AT_SLOW_EVERY if unhurried else LOOK_AT_RUNNING_EVERY)
        results.count_ended_games(tournament)
        if tournament.status == Stage.RUNNING:
            results.withdraw_the_absent(tournament)
        elif not tournament.games.filter(counted=False).exists():
            tournament.due_at = None
    ended_some = _end_stray_games(tournament)

    with locked(tournament_id, wait=False) as tournament:
        wanting: list[Match] = []
        moved_on = False
        if tournament.status == Stage.RUNNING:
            matches = results.settle_matches(tournament)
            if playing := [match for match in matches if not match.over]:
                wanting = _wanting_a_game(tournament, playing, now)
            else:
                moved_on = True
                # A large round's pairing has a visit to itself, so that timers get a turn before it.
                if not matches:
                    _next_round(tournament)
        if tournament.due_at and (ended_some or moved_on or wanting):
            tournament.due_at = now
    started_some = bool(wanting) and _start_next_games(tournament_id, wanting)
    return ended_some or moved_on or started_some


def _free_to_start(tournament: Tournament, wanting: list[Match], most: int, now: datetime) -> list[Match]:
    """The first of these that may have a game now. If one must wait, the tournament is due again soon."""
    if not (wanting and most):
        return []
    if in_maintenance():
        tournament.due_at = now + LOOK_AT_RUNNING_EVERY
        return []
    entrants = tournament.entrants.filter(seed__in={seed for match in wanting for seed in match.players})
    askers = {entrant.seed: abandoning.of_entrant(entrant) for entrant in entrants}
    rest_of, free, longest = cache(abandoning.seconds_of_rest), [], 0
    for match in wanting:
        concerned = [abandoning.of_organiser(tournament), *(askers[seed] for seed in match.players)]
        if seconds := max(map(rest_of, concerned)):
            longest, tournament.due_at = max(longest, seconds), now + LOOK_AT_RUNNING_EVERY
            tournament.resting_until = now + timedelta(seconds=longest)
        else:
            free.append(match)
            if len(free) == most:
                break
    return free


def _next_round(tournament: Tournament) -> None:
    if tournament.round == tournament.rounds:
        stages.finish(tournament)
    else:
        stages.pair_next_round(tournament)


def _start_if_due(tournament: Tournament, now: datetime) -> bool:
    """One that nobody can start, or that has too few entrants at its time, is cancelled."""
    closes_at = tournament.starts_at or tournament.created_at + OPEN_AT_MOST
    if not tournament.organiser.is_active:
        stages.cancel(tournament, Cancellation.ORGANISER_GONE)
    elif closes_at > now:
        tournament.due_at = min(closes_at, now + LOOK_AT_OPEN_EVERY)
        return False
    elif not tournament.starts_at:
        stages.cancel(tournament, Cancellation.NEVER_STARTED)
    elif not stages.begin(tournament):
        stages.cancel(tournament, Cancellation.TOO_FEW_ENTRANTS)
    return True


def _end_stray_games(tournament: Tournament) -> bool:
    """Those of a cancelled tournament are aborted, and those of someone who is out are forfeited."""
    live = tournament.games.filter(counted=False, game__ended_at=None)
    out = dict(tournament.entrants.filter(withdrawal__isnull=False).values_list("account", "withdrawal"))
    cancelled = tournament.status == Stage.CANCELLED
    if not cancelled:
        live = live.filter(Q(game__seat0__in=out) | Q(game__seat1__in=out))
    ended_some = False
    for game_id in live.order_by("?").values_list("game", flat=True)[:ENDINGS_A_VISIT]:
        with suppress(UnreadableGame), games.locked(game_id) as game:
            ended_some = True
            if game.state.over:
                continue
            staying = [seat for seat in SEATS if game.account_ids[seat] not in out]
            if cancelled or not staying:
                # Released verifiers take `cancelled` to mean a table that never filled.
                winner, reason = None, Reason.STAFF
            else:
                [winner] = staying
                left = out[game.account_ids[1 - winner]] == Withdrawal.WITHDREW
                reason = Reason.LEFT if left else Reason.ADJUDICATED
            games.apply(game, end(game.state, winner, reason, game.now))
    return ended_some


def _wanting_a_game(tournament: Tournament, playing: Sequence[Match], now: datetime) -> list[Match]:
    """A batch of them: people's matches first, and then those with the fewest games live."""
    people = set(tournament.entrants.exclude(account__kind=Kind.BOT).values_list("seed", flat=True))
    form, withdrawn = Format(tournament.format), withdrawn_seeds(tournament)
    busy = _with_many_games(tournament) if tournament.games_at_once > 1 else set()
    of_people: list[Match] = []
    of_bots: list[Match] = []
    live_of_bots = 0
    for match in playing:
        state, bots_only = state_of(match), people.isdisjoint(match.players)
        at_once = tournament.games_at_once if bots_only and busy.isdisjoint(match.players) else 1
        wanted = min(games_needed(state, form, tournament.games_per_match), at_once)
        live_of_bots += state.live * bots_only
        if state.live < wanted and withdrawn.isdisjoint(match.players):
            (of_bots if bots_only else of_people).append(match)
    of_bots.sort(key=lambda match: match.started - match.ended)
    tournament.resting_until = None
    batch = BATCH_WITH_HOUSE_RULES if tournament.rules else BATCH
    first = _free_to_start(tournament, of_people, batch, now)
    room = min(batch - len(first), max(MAX_LIVE_GAMES_OF_BOTS - live_of_bots, 0))
    return first + _free_to_start(tournament, of_bots, room, now)


def _with_many_games(tournament: Tournament) -> set[int | None]:
    """By seed. They still get one game a match, or they could hold a tournament up."""
    live = (
        tournament.entrants.filter(account__seats__live=True).values_list("seed").annotate(games=Count("id"))
    )
    return set(live.filter(games__gte=MAX_LIVE_GAMES).values_list("seed", flat=True))


def _start_next_games(tournament_id: str, matches: Sequence[Match]) -> bool:
    """But for any that has changed since it was chosen: another pass started it, or a player is out."""
    with locked(tournament_id, wait=False) as tournament:
        if tournament.status != Stage.RUNNING:
            return False
        seeds = {seed for match in matches for seed in match.players}
        staying = tournament.entrants.filter(seed__in=seeds, withdrawal=None)
        by_seed = dict(staying.values_list("seed", "account"))
        playing = Match.objects.filter(id__in=[match.id for match in matches], over=False)
        started = dict(playing.values_list("id", "started"))
        rules, options = rules_of(tournament), options_of(tournament)
        account_ids = set(by_seed.values())
        accounts, offers = (
            Locked(lock_free_accounts(account_ids)) if options.slow else lock_players(account_ids)
        )
        able = {
            seed: accounts[each]
            for seed, each in by_seed.items()
            if each in accounts and accounts[each].is_active
        }
        now, pairings, links = sql.database_time(), [], []
        for match in matches:
            if started.get(match.id) != match.started or not all(seed in able for seed in match.players):
                continue
            # Blocks are not heeded: they would be a way to choose one's opponents.
            players = [able[seed] for seed in match.players][:: -1 if match.started % 2 else 1]
            table = empty_table(
                rules,
                replace(options, first_shot=FirstShot.HOST),
                tournament.visibility,
                now,
                origin=Origin.TOURNAMENT.value,
                # People and bots have separate ratings.
                ranked=tournament.rated and players[0].kind == players[1].kind,
                tournament_id=tournament.id,
            )
            pairings.append(Pairing(table, players))
            links.append(
                MatchGame(tournament=tournament, match=match, number=match.started + 1, game_id=table.id)
            )
        start_games(pairings, offers)
        MatchGame.objects.bulk_create(links)
        Match.objects.filter(id__in=[link.match_id for link in links]).update(started=F("started") + 1)
        return bool(links)
