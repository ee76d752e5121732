"""The pass's work in an arena: pairing those who are present and free. Each function is for a locked one."""

from datetime import datetime, timedelta
from functools import cache
from itertools import islice

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from accounts.models import Kind, LastSeen
from accounts.online import ONLINE_FOR
from accounts.site import in_maintenance
from games.engine.state import SEATS, Status
from games.models import Entrant, Heartbeat, Match, Seat, Tournament
from games.models.tournaments import Change, SittingOut
from games.play.loading import read_many
from games.tournaments import abandoning, history, match_games, queries, results, stages
from games.tournaments.rules import arena
from games.tournaments.rules.formats import MAX_GAMES
from games.tournaments.store import save_all

# For a person to see how the game ended, and to step out.
A_MOMENT = timedelta(seconds=6)


def is_over(tournament: Tournament, now: datetime) -> bool:
    """Its time is up, or it has had all the games that a tournament may."""
    assert tournament.ends_at is not None
    spent = _next_position(tournament) >= MAX_GAMES and not tournament.games.filter(counted=False).exists()
    return spent or tournament.ends_at <= now


def start_games(tournament: Tournament, now: datetime) -> bool:
    """For a batch of those who have waited longest. True if it started any."""
    position = _next_position(tournament)
    most = 2 * min(match_games.batch_size(tournament), MAX_GAMES - position)
    waiting = {entrant.seed: entrant for entrant in _free(tournament, now, most)}
    if len(waiting) < 2 or in_maintenance():
        return False
    rank = {tally.seed: place for place, tally in enumerate(queries.tallies(tournament))}
    free = [
        arena.Free(
            seed,
            rank[seed],
            (now - (each.free_since or tournament.created_at)).total_seconds(),
            each.last_opponent,
        )
        for seed, each in waiting.items()
        if seed
    ]
    # If they are all there is, nobody else is going to come free.
    alone = _present(tournament, now).count() == 2
    pairs = arena.pair(free, rematch_after=0 if alone else arena.REMATCH_AFTER)
    matches = [stages.new_match(tournament, *each) for each in enumerate(pairs, position)]
    started: list[Match] = match_games.start_next_games(tournament, matches) if matches else []
    for one, other in (match.players for match in started):
        waiting[one].last_opponent, waiting[other].last_opponent = other, one
    save_all([waiting[seed] for match in started for seed in match.players], "last_opponent")
    return bool(started)


def release_the_stood_up(tournament: Tournament, now: datetime) -> None:
    """Call off the game of anyone who left before placing. They sit out, and their opponent is free."""
    heart = Heartbeat.objects.first()
    if not (heart and heart.beat_at) or (heart.outage_at and heart.outage_at > now - ONLINE_FOR):
        return  # Nobody could have been seen.
    gone = tournament.entrants.exclude(_seen_since(heart.beat_at - ONLINE_FOR)).values("account")
    placing = queries.live_games(tournament).filter(void=None, game__status=Status.PLACING)
    suspect = placing.filter(Q(game__seat0__in=gone) | Q(game__seat1__in=gone))
    games = read_many(list(suspect.values_list("game", flat=True)))
    unseen = set(gone.values_list("account", flat=True)) if games else set()
    left = {
        game.account_ids[seat]: game.id
        for game in games
        for seat in SEATS
        if game.account_ids[seat] in unseen and game.state.awaits(seat)
    }
    if left:
        called_off = tournament.games.filter(game__in=left.values())
        called_off.update(deserters=1)
        results.make_void(tournament, called_off)
        still_in = tournament.entrants.filter(account__in=left, withdrawal=None, sitting_out=None)
        history.tell_afterwards(tournament, Change.SAT_OUT, still_in.values_list("account", flat=True))
        still_in.update(sitting_out=SittingOut.MISSED)


def _free(tournament: Tournament, now: datetime, most: int) -> list[Entrant]:
    """Those who have waited longest. A person is not free while they play a timed game anywhere else."""
    playing = {
        seed
        for each in tournament.matches.filter(over=False).values_list("players", flat=True)
        for seed in each
    }
    live = Seat.objects.filter(account=OuterRef("account"), live=True)
    here = live.filter(game__tournament=tournament)
    elsewhere = live.filter(game__slow=False).exclude(game__status=Status.WAITING)
    elsewhere = elsewhere.exclude(game__setup__options__timer="off")
    rested = Q(free_since=None) | Q(free_since__lte=now - A_MOMENT)
    ready = Q(account__kind=Kind.BOT) | (rested & ~Exists(elsewhere))
    free = _present(tournament, now).filter(ready, ~Exists(here)).exclude(seed__in=playing)
    waiting = sorted(free, key=lambda each: each.free_since or tournament.created_at)
    if len(waiting) < 2:
        return []
    rest_of = cache(abandoning.seconds_of_rest)
    if seconds := rest_of(abandoning.of_organiser(tournament)):
        tournament.resting_until = now + timedelta(seconds=seconds)
        return []
    return list(islice((each for each in waiting if not rest_of(abandoning.of_entrant(each))), most))


def _present(tournament: Tournament, now: datetime) -> QuerySet[Entrant]:
    staying = tournament.entrants.filter(withdrawal=None, sitting_out=None)
    return staying.filter(_seen_since(now - ONLINE_FOR))


def _seen_since(moment: datetime) -> Exists:
    """Whether or not they show it to others."""
    return Exists(LastSeen.objects.filter(account=OuterRef("account"), at__gt=moment))


def _next_position(tournament: Tournament) -> int:
    last: int | None = tournament.matches.filter(round=1).aggregate(last=Max("position"))["last"]
    return 0 if last is None else last + 1
