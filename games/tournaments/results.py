"""Reading the games that have ended into their matches, and finding who has stopped turning up."""

from games.engine.endings import stayed_away
from games.engine.state import SEATS, Reason, Seat
from games.models import Entrant, Match, Tournament, Withdrawal
from games.play.loading import LoadedGame, read_many
from games.tournaments import queries, stages
from games.tournaments.abandoning import count_abandoned
from games.tournaments.rules.matches import Format, settle
from games.tournaments.store import save_all, state_of, withdrawn_seeds

BATCH = 50
# For someone who has played in the tournament. One who has not is out after the first.
MISSED_GAMES_TO_WITHDRAW = 2


def count_ended_games(tournament: Tournament) -> None:
    """For a tournament that is locked."""
    uncounted = tournament.games.filter(counted=False, game__ended_at__isnull=False)
    ended = list(uncounted.order_by("game__ended_at", "id")[:BATCH])
    if not ended:
        return
    games = {game.id: game for game in read_many([each.game_id for each in ended])}
    matches = Match.objects.in_bulk({each.match_id for each in ended})
    seeds = {seed for match in matches.values() for seed in match.players}
    entrants = {entrant.account_id: entrant for entrant in tournament.entrants.filter(seed__in=seeds)}
    for each in ended:
        match = matches[each.match_id]
        match.ended += 1
        # A game that cannot be read counts as aborted, so that it holds nobody up.
        if game := games.get(each.game_id):
            for seat in SEATS:
                _count(game, seat, entrants[game.account_ids[seat]], match)
    count_abandoned(tournament, games.values(), entrants)
    save_all(matches.values(), "ended", "wins")
    save_all(entrants.values(), "has_played", "missed_in_a_row", "sinkings", "shots")
    tournament.games.filter(id__in=[each.id for each in ended]).update(counted=True)
    tournament.revision += 1


def _count(game: LoadedGame, seat: Seat, entrant: Entrant, match: Match) -> None:
    state = game.state
    if state.winner == seat:
        match.wins[match.players.index(entrant.seed or 0)] += 1
        if state.reason is Reason.SUNK:
            entrant.sinkings += 1
            entrant.shots += state.side(1 - seat).struck.bit_count()
    if stayed_away(state, seat):
        entrant.missed_in_a_row += 1
    elif state.has_moved(seat):
        entrant.has_played, entrant.missed_in_a_row = True, 0


def withdraw_the_absent(tournament: Tournament) -> None:
    """For a tournament that is locked."""
    staying = tournament.entrants.filter(withdrawal=None)
    no_shows = staying.filter(missed_in_a_row__gte=MISSED_GAMES_TO_WITHDRAW) | staying.filter(
        missed_in_a_row__gt=0, has_played=False
    )
    closed = staying.exclude(queries.ACCOUNT_IS_ACTIVE)
    stages.withdraw(
        tournament,
        dict.fromkeys(no_shows.values_list("account", flat=True), Withdrawal.NO_SHOW)
        | dict.fromkeys(closed.values_list("account", flat=True), Withdrawal.ACCOUNT_CLOSED),
    )


def settle_matches(tournament: Tournament) -> list[Match]:
    """For a tournament that is locked. Gives those of the round that were not over before."""
    form, withdrawn = Format(tournament.format), withdrawn_seeds(tournament)
    matches = list(tournament.matches.filter(round=tournament.round, over=False).order_by("position"))
    for match in matches:
        settled = settle(state_of(match), form, tournament.games_per_match, withdrawn)
        match.over, match.winner, match.walkover = settled.over, settled.winner, settled.walkover
    if over := [match for match in matches if match.over]:
        save_all(over, "over", "winner", "walkover")
        tournament.revision += 1
    return matches
