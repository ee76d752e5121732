"""Reading the games that have ended into their matches, and reading them again after a correction.

Each function is for a tournament that is locked.
"""

from collections.abc import Collection, Iterable
from datetime import datetime

from django.db.models import Count, Q, QuerySet, Sum

from games.engine.endings import ON_THE_CLOCK, nobody_played, stayed_away
from games.engine.state import SEATS, Reason, Seat, State
from games.models import Entrant, Match, MatchGame, Tournament, Withdrawal
from games.models import Seat as SeatRow
from games.models.tournaments import Change, SittingOut, Void
from games.play.loading import LoadedGame, read_many
from games.tournaments import history, queries, stages, streaks
from games.tournaments.abandoning import count_abandoned
from games.tournaments.rules.matches import Format, settle
from games.tournaments.store import absent_from, is_arena, save_all, state_of

BATCH = 50


def count_ended_games(tournament: Tournament, most: int | None = BATCH) -> None:
    uncounted = tournament.games.filter(counted=False, game__ended_at__isnull=False)
    ended = list(uncounted.order_by("game__ended_at", "id")[:most])
    if not ended:
        return
    games = {game.id: game for game in read_many([each.game_id for each in ended])}
    matches = Match.objects.in_bulk({each.match_id for each in ended if each.match_id})
    entrants = _entrants_in(tournament, games.values())
    playing = [entrant for entrant in entrants.values() if not entrant.sitting_out]
    for each in ended:
        each.counted, game = True, games.get(each.game_id)
        if each.match_id and not each.void:
            _score(matches[each.match_id], game, entrants)
            if game:
                each.deserters = _deserters(game.state)
                for seat in SEATS:
                    _note_play(game, seat, entrants[game.account_ids[seat]])
    # A game that is void and deserted was called off because someone had left an arena.
    blamed = [each.game_id for each in ended if not (each.void and each.deserters)]
    count_abandoned(tournament, [games[game_id] for game_id in blamed if game_id in games], entrants)
    save_all(matches.values(), "ended", "wins", "unplayed")
    save_all(
        entrants.values(), "has_played", "missed_in_a_row", "sitting_out", "sinkings", "shots", "free_since"
    )
    save_all(ended, "counted", "deserters")
    tournament.revision += 1
    if not tournament.ended_at:
        history.tell_afterwards(
            tournament, Change.SAT_OUT, (each.account_id for each in playing if each.sitting_out)
        )


def _entrants_in(tournament: Tournament, games: Iterable[LoadedGame]) -> dict[str, Entrant]:
    found = tournament.entrants.filter(account__in={each for game in games for each in game.account_ids})
    return {entrant.account_id: entrant for entrant in found}


def _score(match: Match, game: LoadedGame | None, entrants: dict[str, Entrant]) -> None:
    """A game that cannot be read counts as aborted, so that it holds nobody up."""
    match.ended += 1
    if game is None or game.state.winner is None:
        return
    if nobody_played(game.state):
        match.unplayed += 1
    else:
        match.wins[match.players.index(entrants[game.account_ids[game.state.winner]].seed or 0)] += 1


def _deserters(state: State) -> int:
    if state.reason not in ON_THE_CLOCK or state.winner is None:
        return 0
    return 1 + bool(state.side(state.winner).timeouts)


def _note_play(game: LoadedGame, seat: Seat, entrant: Entrant) -> None:
    state, entrant.free_since = game.state, game.ended_at
    if state.winner == seat and state.reason is Reason.SUNK:
        entrant.sinkings += 1
        entrant.shots += state.side(1 - seat).struck.bit_count()
    if stayed_away(state, seat):
        entrant.missed_in_a_row += 1
        if not (entrant.withdrawal or entrant.sitting_out):
            entrant.sitting_out = SittingOut.MISSED
    elif state.has_moved(seat):
        entrant.has_played, entrant.missed_in_a_row = True, 0
        if entrant.sitting_out == SittingOut.MISSED:
            entrant.sitting_out = None


def withdraw_closed_accounts(tournament: Tournament) -> None:
    closed = tournament.entrants.filter(withdrawal=None).exclude(queries.ACCOUNT_IS_ACTIVE)
    stages.withdraw(
        tournament, dict.fromkeys(closed.values_list("account", flat=True), Withdrawal.ACCOUNT_CLOSED)
    )


def settle_matches(tournament: Tournament) -> list[Match]:
    """Gives those that were not over before. In a pause nobody loses by a walkover: they may come back."""
    form, absent = Format(tournament.format), absent_from(tournament)
    matches = list(tournament.matches.filter(over=False).order_by("position"))
    for match in matches:
        out = () if tournament.paused_at else absent.from_match(match)
        settled = settle(state_of(match), form, tournament.games_per_match, out)
        match.over, match.winner, match.walkover = settled.over, settled.winner, settled.walkover
    if over := [match for match in matches if match.over]:
        if is_arena(tournament):
            streaks.add(tournament, over)
        save_all(over, "over", "winner", "walkover", "worth")
        tournament.revision += 1
    return matches


def make_void(tournament: Tournament, games: QuerySet[MatchGame], why: Void = Void.CALLED_OFF) -> list[Match]:
    """Take these games out of the score. Gives their matches."""
    games = games.filter(void=None)
    matches = list(Match.objects.filter(id__in=games.values("match")))
    games.update(void=why)
    recount(tournament, matches)
    return matches


def recount(tournament: Tournament, matches: Collection[Match]) -> None:
    """Work out these matches' scores, and their players' figures, from their games. Their results stay."""
    by_id, links = {match.id: match for match in matches}, list(MatchGame.objects.filter(match__in=matches))
    scored = [link.game_id for link in links if link.counted and not link.void]
    games = {game.id: game for game in read_many(scored)}
    players = tournament.entrants.filter(seed__in={seed for match in matches for seed in match.players})
    entrants = {entrant.account_id: entrant for entrant in players}
    for match in matches:
        match.wins = [0] * len(match.players)
        match.started = match.ended = match.unplayed = match.voided = 0
    for link in links:
        match = by_id[link.match_id or 0]
        match.voided += bool(link.void)
        match.started += not link.void
        if link.counted and not link.void:
            _score(match, games.get(link.game_id), entrants)
    save_all(matches, "wins", "started", "ended", "unplayed", "voided")

    counting = tournament.games.filter(counted=True, void=None).values("game")
    sinkings = SeatRow.objects.filter(game__in=counting, account__in=entrants, sank_all=True)
    figures = {
        row[0]: row[1:] for row in sinkings.values_list("account").annotate(Count("game"), Sum("shots"))
    }
    for account_id, entrant in entrants.items():
        entrant.sinkings, entrant.shots = figures.get(account_id, (0, 0))
    save_all(entrants.values(), "sinkings", "shots")
    tournament.revision += 1


def decide_again(tournament: Tournament, matches: Collection[Match]) -> None:
    """Forget their results. Each is then decided by its games, and gets any that it lacks."""
    for match in matches:
        match.over, match.winner, match.walkover, match.ruled = False, None, False, False
        if is_arena(tournament):  # Its players have moved on, so it gets no game.
            settled = settle(state_of(match), Format.ARENA, 1, ())
            match.over, match.winner = settled.over, settled.winner
    save_results(tournament, matches)


def save_results(tournament: Tournament, matches: Collection[Match]) -> None:
    """After they have been changed by hand."""
    save_all(matches, "over", "winner", "walkover", "ruled")
    if is_arena(tournament):
        streaks.score_again(tournament, {seed for match in matches for seed in match.players})
    if not all(match.over for match in matches):
        tournament.waiting_since = None
    tournament.revision += 1


def finish_now(tournament: Tournament, now: datetime) -> None:
    """With the games that have ended. An arena's others are played out, and any other format's aborted."""
    too_late = Q(game__ended_at=None) | Q(game__ended_at__gt=min(now, tournament.ends_at or now))
    why = Void.LATE if is_arena(tournament) else Void.CALLED_OFF
    make_void(tournament, tournament.games.filter(too_late, counted=False), why)
    count_ended_games(tournament, None)
    settle_matches(tournament)
    stages.finish(tournament)
