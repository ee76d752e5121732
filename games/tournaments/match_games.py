"""Starting the games of a tournament's matches, and ending those that should not go on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

from django.db.models import Count, F, Q

from accounts.actions import lock_free_accounts
from accounts.models import Kind
from accounts.site import in_maintenance
from core import sql
from games.engine.endings import end
from games.engine.rules import FirstShot, Timer
from games.engine.state import SEATS, Reason
from games.lobby.paired import BATCH, Locked, Pairing, lock_players, start_games
from games.lobby.seating import MAX_LIVE_GAMES, empty_table
from games.models import Match, MatchGame, Origin, Stage, Tournament, Withdrawal
from games.models.tournaments import Void
from games.play import store as games
from games.play.loading import UnreadableGame
from games.tournaments import abandoning, queries
from games.tournaments.rules.matches import Format, games_needed
from games.tournaments.store import absent_from, options_of, rules_of, state_of

ENDINGS_A_VISIT = 18
# A crowded board's layouts take milliseconds each.
BATCH_WITH_HOUSE_RULES = 6
MAX_LIVE_GAMES_OF_BOTS = 64


def batch_size(tournament: Tournament) -> int:
    return BATCH_WITH_HOUSE_RULES if tournament.rules else BATCH


def wanting_a_game(tournament: Tournament, playing: Sequence[Match], now: datetime) -> list[Match]:
    """A batch of them: people's matches first, and then those with the fewest games live."""
    people = set(tournament.entrants.exclude(account__kind=Kind.BOT).values_list("seed", flat=True))
    form, absent = Format(tournament.format), absent_from(tournament)
    busy = _with_many_games(tournament) if tournament.games_at_once > 1 else set()
    of_people: list[Match] = []
    of_bots: list[Match] = []
    live_of_bots = 0
    for match in playing:
        state, bots_only = state_of(match), people.isdisjoint(match.players)
        at_once = tournament.games_at_once if bots_only and busy.isdisjoint(match.players) else 1
        wanted = min(games_needed(state, form, tournament.games_per_match), at_once)
        live_of_bots += state.live * bots_only
        if state.live < wanted and not absent.from_match(match):
            (of_bots if bots_only else of_people).append(match)
    of_bots.sort(key=lambda match: match.started - match.ended)
    tournament.resting_until = None
    first = _not_resting(tournament, of_people, batch_size(tournament), now)
    room = min(batch_size(tournament) - len(first), max(MAX_LIVE_GAMES_OF_BOTS - live_of_bots, 0))
    return first + _not_resting(tournament, of_bots, room, now)


def _with_many_games(tournament: Tournament) -> set[int | None]:
    """By seed. They still get one game a match, or they could hold a tournament up."""
    live = (
        tournament.entrants.filter(account__seats__live=True).values_list("seed").annotate(live=Count("id"))
    )
    return set(live.filter(live__gte=MAX_LIVE_GAMES).values_list("seed", flat=True))


def _not_resting(tournament: Tournament, wanting: list[Match], most: int, now: datetime) -> list[Match]:
    """The first of these that may have a game now."""
    if not (wanting and most) or in_maintenance():
        return []
    entrants = tournament.entrants.filter(seed__in={seed for match in wanting for seed in match.players})
    askers = {entrant.seed: abandoning.of_entrant(entrant) for entrant in entrants}
    rest_of, free, longest = cache(abandoning.seconds_of_rest), [], 0
    for match in wanting:
        concerned = [abandoning.of_organiser(tournament), *(askers[seed] for seed in match.players)]
        if seconds := max(map(rest_of, concerned)):
            longest = max(longest, seconds)
            tournament.resting_until = now + timedelta(seconds=longest)
        else:
            free.append(match)
            if len(free) == most:
                break
    return free


def start_next_games(tournament: Tournament, matches: Sequence[Match]) -> list[Match]:
    """For a tournament that is locked. Gives the matches that got one, and saves those that are new.

    A match is passed over if an account of its is locked, or has gone.
    """
    seeds = {seed for match in matches for seed in match.players}
    by_seed = dict(tournament.entrants.filter(seed__in=seeds).values_list("seed", "account"))
    rules, options = rules_of(tournament), options_of(tournament)
    account_ids = set(by_seed.values())
    accounts, offers = Locked(lock_free_accounts(account_ids)) if options.slow else lock_players(account_ids)
    able = {
        seed: accounts[each]
        for seed, each in by_seed.items()
        if each in accounts and accounts[each].is_active
    }
    matches = [match for match in matches if all(seed in able for seed in match.players)]
    Match.objects.bulk_create(match for match in matches if match.id is None)
    now, pairings, links = sql.database_time(), [], []
    for match in matches:
        # Blocks are not heeded: they would be a way to choose one's opponents.
        players = [able[seed] for seed in match.players][:: -1 if match.started % 2 else 1]
        table = empty_table(
            rules,
            replace(options, first_shot=FirstShot.HOST, timer=Timer(match.timer or options.timer)),
            tournament.visibility,
            now,
            origin=Origin.TOURNAMENT.value,
            # People and bots have separate ratings.
            ranked=tournament.rated and players[0].kind == players[1].kind,
            tournament_id=tournament.id,
        )
        pairings.append(Pairing(table, players))
        number = match.started + match.voided + 1
        links.append(MatchGame(tournament=tournament, match=match, number=number, game_id=table.id))
    start_games(pairings, offers)
    MatchGame.objects.bulk_create(links)
    Match.objects.filter(id__in=[match.id for match in matches]).update(started=F("started") + 1)
    return matches


def end_stray_games(tournament: Tournament) -> bool:
    """For a tournament that is not locked, since each ending is a transaction. True if it found any.

    Games that are called off are aborted. Those of someone who is out are forfeited, but not during a pause.
    """
    withdrawn = tournament.entrants.filter(withdrawal__isnull=False)
    out = {} if tournament.paused_at else dict(withdrawn.values_list("account", "withdrawal"))
    cancelled, live = tournament.status == Stage.CANCELLED, queries.live_games(tournament)
    if not cancelled:
        live = live.filter(Q(void=Void.CALLED_OFF) | Q(game__seat0__in=out) | Q(game__seat1__in=out))
    ended_some = False
    for game_id, void in live.order_by("?").values_list("game", "void")[:ENDINGS_A_VISIT]:
        with suppress(UnreadableGame), games.locked(game_id) as game:
            ended_some = True
            if game.state.over:
                continue
            staying = [seat for seat in SEATS if game.account_ids[seat] not in out]
            if cancelled or void == Void.CALLED_OFF or not staying:
                # Released verifiers take `cancelled` to mean a table that never filled.
                winner, reason = None, Reason.STAFF
            else:
                [winner] = staying
                left = out[game.account_ids[1 - winner]] == Withdrawal.WITHDREW
                reason = Reason.LEFT if left else Reason.ADJUDICATED
            games.apply(game, end(game.state, winner, reason, game.now))
    return ended_some
