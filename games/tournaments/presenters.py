"""Tournaments, standings and matches, as the API shows them."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, TypedDict

from django.db.models import Count
from django.utils import timezone

from accounts.models import Kind
from core.shapes import Between, closed_enum, open_enum
from games.engine.rules import Options, RulesetName
from games.models import Entrant, Match, MatchGame, Stage, Tournament, Visibility
from games.models.tournaments import Cancellation
from games.play.rulesets import RulesJson, present_rules
from games.tournaments import queries
from games.tournaments.actions import ANY_KIND
from games.tournaments.authority import Power, powers_of
from games.tournaments.rules.matches import Format, points
from games.tournaments.rules.standings import TIE_BREAKS, Tally, wilson_interval
from games.tournaments.store import options_of, rules_of, state_of

Username = Annotated[str | None, "Null for an account that has been deleted."]


class TournamentJson(TypedDict):
    id: str
    name: str
    organiser: Username
    format: Format
    ruleset: RulesetName
    rules: RulesJson
    options: Annotated[Options, "`first_shot` is for a match's first game: by lot, or to the better seed."]
    kind: Annotated[str, "Who may enter.", open_enum([Kind.HUMAN, Kind.BOT, ANY_KIND])]
    games_per_match: int
    games_at_once: Annotated[int, "The most in a match of two bots. A person has one."]
    rounds: Annotated[int | None, "Fixed at the start. Until then, what a Swiss was asked for, or null."]
    max_players: int
    starts_at: datetime | None
    visibility: Annotated[str, closed_enum(Visibility.values)]
    rated: bool
    status: Annotated[str, closed_enum(Stage.values)]
    cancellation: Annotated[
        str | None, "Why it was cancelled, if that is known.", open_enum(Cancellation.values)
    ]
    round: Annotated[int, "0 before the start."]
    winner: Annotated[str | None, "A username, once it has finished with a winner."]
    has_winner: Annotated[bool, "True too if the winner's account has since been deleted."]
    entrants: Annotated[int, "How many, with those who withdrew after the start."]
    entered: Annotated[bool, "Whether you are one of them."]
    withdrawn: Annotated[bool, "Whether you were removed, or have been withdrawn since the start."]
    you_may: Annotated[
        list[Annotated[str, open_enum([power.value for power in Power])]],
        "What you may do to it now, as its organiser. `remove` is for entrants.",
    ]
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    resting_until: Annotated[
        datetime | None, "Until when some match starts no game, since too many were left or called off."
    ]


class EntrantStanding(TypedDict):
    rank: int
    username: Username
    seed: Annotated[int | None, "Null before the start."]
    points: float
    tie_breaks: Annotated[dict[str, float], "By name, in the order that they apply. More is better."]
    games: Annotated[int, "Games won or lost. An aborted one is neither."]
    wins: int
    win_share: Annotated[float | None, "Null with no games."]
    win_share_interval: Annotated[list[float], "Wilson's, at 95%.", Between(2, 2)]
    mean_shots: Annotated[float | None, "In the games won by sinking the whole fleet. Null with none."]
    withdrawn: bool
    ahead_on: Annotated[
        str | None,
        "If level with the next row, the field or tie-break that puts this one above it.",
        open_enum(["withdrawn", "win_share", "buchholz", "sonneborn_berger", "mean_shots", "seed"]),
    ]


class MatchJson(TypedDict):
    round: int
    position: Annotated[int, "From 0. In a knockout, the winners of 2n and 2n + 1 meet at n."]
    players: Annotated[list[Username], "One alone has a bye. The first fires first in the first game."]
    seeds: Annotated[list[int], "By player."]
    score: Annotated[list[int], "Games won, by player."]
    points: Annotated[list[float], "By player."]
    status: Annotated[str, closed_enum([Stage.RUNNING, Stage.FINISHED, Stage.CANCELLED])]
    winner: Annotated[str | None, "A username. Null until it has finished, and if nobody won."]
    winner_seed: Annotated[int | None, "The same by seed, which a deleted account keeps."]
    walkover: Annotated[bool, "Whether a withdrawal decided it."]
    games: Annotated[list[str], "Their ids, in the order that they started."]
    live_games: Annotated[list[str], "Those that are not in the score yet."]


def present_tournaments(found: Sequence[Tournament], account_id: str | None) -> list[TournamentJson]:
    entrants = Entrant.objects.filter(tournament__in=found)
    counts = dict(entrants.filter(queries.IN_THE_FIELD).values_list("tournament").annotate(Count("id")))
    own = {entry.tournament_id: entry for entry in entrants.filter(account=account_id)} if account_id else {}
    return [
        present_tournament(each, counts.get(each.id, 0), own.get(each.id), powers_of(each, account_id))
        for each in found
    ]


def present_tournament(
    tournament: Tournament, entrants: int, own: Entrant | None, powers: Sequence[Power] = ()
) -> TournamentJson:
    return {
        "id": tournament.id,
        "name": tournament.name,
        "organiser": tournament.organiser.username,
        "format": Format(tournament.format),
        "ruleset": tournament.ruleset,
        "rules": present_rules(rules_of(tournament)),
        "options": options_of(tournament),
        "kind": tournament.kind,
        "games_per_match": tournament.games_per_match,
        "games_at_once": tournament.games_at_once,
        "rounds": tournament.rounds,
        "max_players": tournament.max_players,
        "starts_at": tournament.starts_at,
        "visibility": tournament.visibility,
        "rated": tournament.rated,
        "status": tournament.status,
        "cancellation": tournament.cancellation,
        "round": tournament.round,
        "winner": tournament.winner.username if tournament.winner else None,
        "has_winner": tournament.winner_id is not None,
        "entrants": entrants,
        "entered": bool(own and (own.seed or not own.withdrawal)),
        "withdrawn": bool(own and own.withdrawal),
        "you_may": [power.value for power in powers],
        "created_at": tournament.created_at,
        "started_at": tournament.started_at,
        "ended_at": tournament.ended_at,
        "resting_until": _resting_until(tournament),
    }


def standings(tournament: Tournament) -> list[EntrantStanding]:
    """Before the start, in the order of entry."""
    entrants, form = tournament.entrants.filter(queries.IN_THE_FIELD), Format(tournament.format)
    if tournament.started_at is None:
        names = entrants.order_by("id").values_list("account__username", flat=True)
        return [present_standing(form, Tally(0), place, name) for place, name in enumerate(names, 1)]
    name_of = dict(entrants.values_list("seed", "account__username"))
    ranked = enumerate(queries.recent_tallies(tournament), 1)
    return [present_standing(form, tally, place, name_of[tally.seed]) for place, tally in ranked]


def present_standing(form: Format, tally: Tally, place: int, username: str | None) -> EntrantStanding:
    return {
        "rank": place,
        "username": username,
        "seed": tally.seed or None,
        "points": tally.points,
        "tie_breaks": tally.tie_breaks(form),
        "games": tally.games,
        "wins": tally.wins,
        "win_share": tally.win_share if tally.games else None,
        "win_share_interval": list(wilson_interval(tally.wins, tally.games)),
        "mean_shots": tally.mean_shots,
        "withdrawn": tally.withdrawn,
        "ahead_on": tally.ahead_on,
    }


def as_csv(form: Format, rows: Sequence[EntrantStanding]) -> str:
    tie_breaks = [name for name in TIE_BREAKS[form] if name != "win_share"]
    columns = ["rank", "username", "points", *tie_breaks, "games", "wins", "win_share"]
    columns += ["win_share_low", "win_share_high", "mean_shots", "withdrawn", "seed"]
    text = io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(columns)
    for row in rows:
        low, high = row["win_share_interval"]
        cells = {**row["tie_breaks"], **row, "win_share_low": low, "win_share_high": high}
        sheet.writerow(_cell(cells[column]) for column in columns)
    return text.getvalue()


def _cell(value: object) -> object:
    match value:
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.4f}".rstrip("0").rstrip(".")
        case str() if value.startswith(("=", "+", "-", "@")):
            return f"'{value}"  # A spreadsheet would take it for a formula.
    return value


def present_matches(tournament: Tournament, matches: Sequence[Match]) -> list[MatchJson]:
    seeds = {seed for match in matches for seed in match.players}
    name_of = dict(tournament.entrants.filter(seed__in=seeds).values_list("seed", "account__username"))
    games: defaultdict[int, dict[str, bool]] = defaultdict(dict)
    rows = MatchGame.objects.filter(match__in=matches).order_by("match", "number")
    for match_id, game_id, counted in rows.values_list("match", "game", "counted"):
        games[match_id][game_id] = counted
    return [present_match(tournament, match, name_of, games[match.id]) for match in matches]


def present_match(
    tournament: Tournament, match: Match, name_of: dict[int | None, str | None], counted: dict[str, bool]
) -> MatchJson:
    return {
        "round": match.round,
        "position": match.position,
        "players": [name_of[seed] for seed in match.players],
        "seeds": match.players,
        "score": match.wins,
        "points": points(state_of(match), Format(tournament.format)),
        "status": Stage.FINISHED if match.over else tournament.status,
        "winner": name_of.get(match.winner),
        "winner_seed": match.winner,
        "walkover": match.walkover,
        "games": list(counted),
        "live_games": [game_id for game_id in counted if not counted[game_id]],
    }


def _resting_until(tournament: Tournament) -> datetime | None:
    until = tournament.resting_until
    return until if until and until > timezone.now() and not tournament.ended_at else None
