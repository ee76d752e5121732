"""Following staff's corrections of games, in a tournament that is locked. It may have ended."""

from dataclasses import replace

from games.models import Match, Stage, Tournament
from games.models.tournaments import Change, Role
from games.tournaments import history, results, stages
from games.tournaments.history import Actor
from games.tournaments.rules.matches import Format, settle
from games.tournaments.store import state_of


def count_corrections(tournament: Tournament) -> None:
    """A game that has not been counted yet needs nothing: it will be read as it is then."""
    waiting = dict(tournament.corrections.values_list("id", "game"))
    if not waiting:
        return
    counting = tournament.games.filter(game__in=waiting.values(), counted=True, void=None)
    matches = list(Match.objects.filter(id__in=counting.values("match")))
    results.recount(tournament, matches)
    for match in matches:
        if match.over and not match.ruled:
            _decide(tournament, match)
        # Its players have had `game_corrected`.
        history.record(tournament, Change.GAME_CORRECTED, Actor(None, Role.STAFF), [], match=match)
    if matches and tournament.status == Stage.FINISHED:
        stages.name_the_winner(tournament)
    tournament.corrections.filter(id__in=waiting).delete()


def _decide(tournament: Tournament, match: Match) -> None:
    form, is_current = Format(tournament.format), match.round == tournament.round
    if form is Format.KNOCKOUT and not is_current:
        return  # A later round rests on who went through.
    undecided = replace(state_of(match), over=False, winner=None, walkover=False)
    settled = settle(undecided, form, tournament.games_per_match, absent=())
    if settled.over:
        match.winner, match.walkover = settled.winner, settled.walkover
        results.save_results(tournament, [match])
    elif is_current and tournament.status == Stage.RUNNING and not match.walkover:
        results.decide_again(tournament, [match])
