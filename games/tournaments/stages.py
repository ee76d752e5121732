"""A tournament's start, rounds and end, and withdrawals from it. Each is for a tournament that is locked.

Each function here that tells accounts does so once. A second telling in one transaction could lock them
out of order.
"""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Annotated, Literal

from accounts.notifications import ACCOUNT_EVENTS, notify, notify_each
from core.shapes import Stamped, closed_enum, open_enum, stamp
from core.sql import database_time
from games.engine.rules import FirstShot
from games.models import Match, Rating, Stage, Tournament, Withdrawal
from games.models.tournaments import Cancellation
from games.play.store import CHANCE
from games.ratings.glicko import Strength
from games.tournaments import queries, series
from games.tournaments.history import TournamentId
from games.tournaments.rules import formats
from games.tournaments.rules.matches import Format, Seed
from games.tournaments.rules.standings import champion
from games.tournaments.store import absent_from, is_arena, save_all, states_of


@ACCOUNT_EVENTS
class TournamentStarted(Stamped):
    """A tournament that you entered or organise has started. Each of your games sends `game_started`."""

    type: Literal["tournament_started"]
    tournament: TournamentId
    rounds: int


@ACCOUNT_EVENTS
class TournamentEnded(Stamped):
    """A tournament that you entered or organise has ended."""

    type: Literal["tournament_ended"]
    tournament: TournamentId
    status: Annotated[str, closed_enum([Stage.FINISHED, Stage.CANCELLED])]


@ACCOUNT_EVENTS
class TournamentWithdrawn(Stamped):
    """You are out of a tournament, and get no more games in it."""

    type: Literal["tournament_withdrawn"]
    tournament: TournamentId
    reason: Annotated[str, open_enum(Withdrawal.values)]


def begin(tournament: Tournament) -> bool:
    """Seed the entrants and pair the first round. False, with nothing changed, if there are too few."""
    entrants = list(tournament.entrants.filter(queries.IN_THE_FIELD).order_by("id"))
    if len(entrants) < 2 and not is_arena(tournament):
        return False
    ratings = Rating.objects.filter(ruleset=tournament.ruleset, account__in=[e.account_id for e in entrants])
    rating_of = dict(ratings.values_list("account", "rating"))
    entrants.sort(key=lambda entrant: -rating_of.get(entrant.account_id, Strength().rating))
    for seed, entrant in enumerate(entrants, 1):
        entrant.seed = seed
    save_all(entrants, "seed")
    tournament.entrants.filter(seed=None).exclude(withdrawal=Withdrawal.REMOVED).delete()

    now = database_time()
    series.make_next(tournament, now)
    rounds = formats.rounds_for(Format(tournament.format), len(entrants), tournament.rounds)
    tournament.status, tournament.rounds = Stage.RUNNING, rounds
    tournament.started_at = tournament.due_at = now
    if tournament.minutes:
        tournament.round, tournament.ends_at = 1, now + timedelta(minutes=tournament.minutes)
    else:
        pair_next_round(tournament)
    started = TournamentStarted(
        type="tournament_started", at=stamp(now), tournament=tournament.id, rounds=rounds
    )
    notify(queries.concerned_by(tournament), started)
    return True


def pair_next_round(tournament: Tournament) -> None:
    """Only a Swiss leaves out those who sit out. Elsewhere they have a match to come back to."""
    form, number, absent = Format(tournament.format), tournament.round + 1, absent_from(tournament)
    earlier = tournament.matches.filter(round=1) if form is Format.ROUND_ROBIN else tournament.matches.all()
    left_out = absent.withdrawn | absent.sitting_out if form is Format.SWISS else absent.withdrawn
    entrants = queries.seeded(tournament).count()
    pairings = formats.pair_round(form, number, entrants, left_out, states_of(earlier))
    tournament.round, tournament.waiting_since = number, None
    Match.objects.bulk_create(new_match(tournament, *pairing) for pairing in pairings.items())
    tournament.revision += 1


def new_match(tournament: Tournament, position: int, players: Sequence[Seed]) -> Match:
    """In the current round, and not yet saved."""
    by_lot = tournament.options["first_shot"] == FirstShot.RANDOM
    return Match(
        tournament=tournament,
        round=tournament.round,
        position=position,
        players=CHANCE.sample(players, len(players)) if by_lot else sorted(players),
        wins=[0] * len(players),
    )


def finish(tournament: Tournament) -> None:
    name_the_winner(tournament)
    _end(tournament, Stage.FINISHED)


def name_the_winner(tournament: Tournament) -> None:
    """And keep each entrant's final figures, which the table of a series adds up."""
    ranked, entrants = queries.tallies(tournament), {each.seed: each for each in queries.seeded(tournament)}
    for tally in ranked:
        entrant = entrants[tally.seed]
        entrant.points, entrant.games, entrant.wins = tally.points, tally.games, tally.wins
    save_all(entrants.values(), "points", "games", "wins")
    seed = champion(Format(tournament.format), ranked, tournament.rounds or 0)
    tournament.winner_id = entrants[seed].account_id if seed else None


def cancel(tournament: Tournament, why: Cancellation = Cancellation.STAFF) -> None:
    """The pass then aborts its live games."""
    tournament.cancellation = why
    _end(tournament, Stage.CANCELLED)


def withdraw(tournament: Tournament, reasons: Mapping[str, Withdrawal]) -> None:
    """Take out these entrants, by their accounts' ids. The pass then forfeits their live games."""
    if not reasons:
        return
    now = database_time()
    for reason in set(reasons.values()):
        account_ids = [account_id for account_id in reasons if reasons[account_id] is reason]
        tournament.entrants.filter(account__in=account_ids).update(withdrawal=reason, sitting_out=None)
    tournament.revision += 1
    tournament.due_at = now
    notify_each(
        {
            account_id: TournamentWithdrawn(
                type="tournament_withdrawn", at=stamp(now), tournament=tournament.id, reason=reason.value
            )
            for account_id, reason in reasons.items()
        }
    )


def _end(tournament: Tournament, status: Stage) -> None:
    tournament.status, tournament.ended_at = status, database_time()
    tournament.paused_at = tournament.waiting_since = None
    tournament.due_at = tournament.ended_at if tournament.games.filter(counted=False).exists() else None
    ended = TournamentEnded(
        type="tournament_ended", at=stamp(tournament.ended_at), tournament=tournament.id, status=status.value
    )
    notify(queries.concerned_by(tournament), ended)
