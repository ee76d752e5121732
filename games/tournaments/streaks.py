"""An arena's running score, which is kept with each entrant. Each function is for one that is locked."""

from collections.abc import Collection, Iterable

from games.models import Entrant, Match, Tournament
from games.tournaments.rules.arena import worth_of_a_win
from games.tournaments.rules.matches import Seed
from games.tournaments.store import save_all

_SCORE = ("points", "games", "wins", "streak")


def add(tournament: Tournament, matches: Collection[Match]) -> None:
    """These have just been decided, in this order. The caller saves their `worth`."""
    entrants = list(tournament.entrants.filter(seed__in={seed for each in matches for seed in each.players}))
    _add(entrants, matches)


def score_again(tournament: Tournament, seeds: Collection[Seed]) -> None:
    """After a result has changed, since their later wins may then be worth more, or less."""
    entrants = list(tournament.entrants.filter(seed__in=seeds))
    for entrant in entrants:
        entrant.points = entrant.games = entrant.wins = entrant.streak = 0
    matches = list(tournament.matches.filter(over=True, players__overlap=[*seeds]).order_by("position"))
    before = [match.worth for match in matches]
    _add(entrants, matches)
    save_all([match for match, worth in zip(matches, before, strict=True) if match.worth != worth], "worth")
    tournament.revision += 1


def _add(entrants: Collection[Entrant], matches: Iterable[Match]) -> None:
    by_seed = {entrant.seed: entrant for entrant in entrants}
    for match in matches:
        for seed, wins in zip(match.players, match.wins, strict=True):
            if entrant := by_seed.get(seed):
                entrant.games += sum(match.wins)
                entrant.wins += wins
                if match.winner == seed:
                    match.worth = worth_of_a_win(entrant.streak)
                    entrant.points += match.worth
                    entrant.streak += 1
                elif match.winner:
                    entrant.streak = 0
    save_all(entrants, *_SCORE)
