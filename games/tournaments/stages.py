"""A tournament's start, rounds and end, and withdrawals from it. Each is for a tournament that is locked.

Each function here that tells accounts does so once. A second telling in one transaction could lock them
out of order.
"""

from collections.abc import Mapping
from typing import Annotated, Literal

from django.db.models import Q

from accounts.notifications import ACCOUNT_EVENTS, notify, notify_each
from core.shapes import Stamped, closed_enum, open_enum, stamp
from core.sql import database_time
from games.engine.rules import FirstShot
from games.models import Match, Rating, Stage, Tournament, Withdrawal
from games.models.tournaments import Cancellation
from games.play.store import CHANCE
from games.ratings.glicko import Strength
from games.tournaments import queries
from games.tournaments.rules import formats
from games.tournaments.rules.matches import Format
from games.tournaments.rules.standings import champion
from games.tournaments.store import save_all, states_of, withdrawn_seeds

TournamentId = Annotated[str, "The tournament's id."]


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
    """Seed the entrants and pair the first round. False, with nothing changed, if there are not two."""
    entrants = list(tournament.entrants.filter(queries.IN_THE_FIELD).order_by("id"))
    if len(entrants) < 2:
        return False
    ratings = Rating.objects.filter(ruleset=tournament.ruleset, account__in=[e.account_id for e in entrants])
    rating_of = dict(ratings.values_list("account", "rating"))
    entrants.sort(key=lambda entrant: -rating_of.get(entrant.account_id, Strength().rating))
    for seed, entrant in enumerate(entrants, 1):
        entrant.seed = seed
    save_all(entrants, "seed")
    tournament.entrants.filter(seed=None).delete()

    now = database_time()
    rounds = formats.rounds_for(Format(tournament.format), len(entrants), tournament.rounds)
    tournament.status, tournament.rounds = Stage.RUNNING, rounds
    tournament.started_at = tournament.due_at = now
    pair_next_round(tournament)
    started = TournamentStarted(
        type="tournament_started", at=stamp(now), tournament=tournament.id, rounds=rounds
    )
    notify(_concerned(tournament), started)
    return True


def pair_next_round(tournament: Tournament) -> None:
    form, number = Format(tournament.format), tournament.round + 1
    earlier = [] if form is Format.ROUND_ROBIN else states_of(tournament.matches.all())
    pairings = formats.pair_round(
        form, number, tournament.entrants.count(), withdrawn_seeds(tournament), earlier
    )
    by_lot = tournament.options["first_shot"] == FirstShot.RANDOM
    Match.objects.bulk_create(
        Match(
            tournament=tournament,
            round=number,
            position=position,
            players=CHANCE.sample(players, len(players)) if by_lot else sorted(players),
            wins=[0] * len(players),
        )
        for position, players in pairings.items()
    )
    tournament.round = number
    tournament.revision += 1


def finish(tournament: Tournament) -> None:
    if seed := champion(Format(tournament.format), queries.tallies(tournament), tournament.round):
        tournament.winner_id = tournament.entrants.get(seed=seed).account_id
    _end(tournament, Stage.FINISHED)
    tournament.due_at = None


def cancel(tournament: Tournament, why: Cancellation = Cancellation.STAFF) -> None:
    """The pass then aborts its live games."""
    tournament.cancellation = why
    _end(tournament, Stage.CANCELLED)
    tournament.due_at = tournament.ended_at


def withdraw(tournament: Tournament, reasons: Mapping[str, Withdrawal]) -> None:
    """Take out these entrants, by their accounts' ids. The pass then forfeits their live games."""
    if not reasons:
        return
    now = database_time()
    for reason in set(reasons.values()):
        account_ids = [account_id for account_id in reasons if reasons[account_id] is reason]
        tournament.entrants.filter(account__in=account_ids).update(withdrawal=reason)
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
    ended = TournamentEnded(
        type="tournament_ended", at=stamp(tournament.ended_at), tournament=tournament.id, status=status.value
    )
    notify(_concerned(tournament), ended)


def _concerned(tournament: Tournament) -> list[str]:
    entrants = tournament.entrants.filter(Q(seed__isnull=False) | Q(withdrawal=None))
    return [tournament.organiser_id, *entrants.values_list("account", flat=True)]
