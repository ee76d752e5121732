"""Tournaments, their matches and their history, as the API shows them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, NamedTuple, NotRequired, TypedDict

from django.db.models import Count
from django.utils import timezone

from accounts.models import Kind
from accounts.privacy import GLIMPSE, VISITOR, Glimpse, Named, Viewer
from core.shapes import closed_enum, open_enum
from games.engine.rules import Options, RulesetName
from games.models import (
    CoOrganiser,
    Entrant,
    HistoryEntry,
    Match,
    MatchGame,
    Stage,
    Tournament,
    Visibility,
    Withdrawal,
)
from games.models.tournaments import Cancellation, NextRound, Repeat, Role, SittingOut
from games.play.rulesets import RulesJson, present_rules
from games.tournaments import queries
from games.tournaments.actions.entries import takes_entries
from games.tournaments.actions.settings import ANY_KIND
from games.tournaments.authority import Power, awaits_next_round, powers_of
from games.tournaments.history import ChangeName
from games.tournaments.rules.matches import Format, points
from games.tournaments.store import options_of, rules_of, state_of

Username = Annotated[str | None, "Null for an account that has been deleted, or is hidden from you."]
ManagedName = Annotated[str, "Only for a managed member of a club of yours."]
Names = Annotated[list[str | None], "By player, if one is a managed member: their name, or else null."]


class TournamentPause(TypedDict):
    by: Annotated[
        str, "`service` if it paused itself, since most players were missing.", open_enum(Role.values)
    ]
    note: str
    since: datetime
    until: Annotated[datetime, "When it goes on by itself, if nobody has resumed it."]


class TournamentJson(TypedDict):
    id: str
    name: str
    description: Annotated[str, "Plain text, which may have several lines."]
    organiser: Username
    co_organisers: list[str]
    club: Annotated[str | None, "The id of the club whose members alone can see it and enter it."]
    format: Format
    ruleset: RulesetName
    rules: RulesJson
    options: Annotated[Options, "`first_shot` is for a match's first game: by lot, or to the better seed."]
    kind: Annotated[str, "Who may enter.", open_enum([Kind.HUMAN, Kind.BOT, ANY_KIND])]
    games_per_match: int
    games_at_once: Annotated[int, "The most in a match of two bots. A person has one."]
    rounds: Annotated[int | None, "Fixed at the start. Until then, what a Swiss was asked for, or null."]
    next_round: Annotated[str, open_enum(NextRound.values)]
    minutes: Annotated[int | None, "How long an arena runs. Null for the other formats."]
    max_players: int
    starts_at: datetime | None
    repeat: Annotated[str | None, open_enum(Repeat.values)]
    time_zone: Annotated[str | None, "Whose clocks `repeat` follows."]
    series: Annotated[str | None, "The id of the series that it belongs to."]
    visibility: Annotated[str, closed_enum(Visibility.values)]
    rated: bool
    status: Annotated[str, closed_enum(Stage.values)]
    cancellation: Annotated[
        str | None, "Why it was cancelled, if that is known.", open_enum(Cancellation.values)
    ]
    round: Annotated[int, "0 before the start."]
    awaits_next_round: Annotated[bool, "Whether the round is over, and the next waits for the organiser."]
    paused: bool
    pause: TournamentPause | None
    ends_at: Annotated[
        datetime | None, "When a started arena's time is up. Each pause moves it on as it ends."
    ]
    takes_entries: Annotated[bool, "Whether a newcomer can enter now, if there is a place."]
    winner: Annotated[str | None, "A username, once it has finished with a winner."]
    winner_name: NotRequired[ManagedName]
    has_winner: Annotated[bool, "True too if the winner's account has since been deleted."]
    entrants: Annotated[int, "How many, with those who withdrew after the start."]
    entered: Annotated[bool, "Whether you are one of them."]
    withdrawn: Annotated[bool, "Whether you were removed, or have been withdrawn since the start."]
    removed: Annotated[bool, "Whether you were removed, so that only an organiser can let you back."]
    sitting_out: Annotated[bool, "Whether you get no games until you `join` again."]
    sitting_out_because: Annotated[
        str | None, "`missed` is for missing a game.", open_enum(SittingOut.values)
    ]
    you_may: Annotated[
        list[Annotated[str, open_enum([power.value for power in Power])]],
        "What you may do to it now, as one of its organisers.",
    ]
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    resting_until: Annotated[
        datetime | None, "Until when some match starts no game, since too many were left or called off."
    ]


class MatchJson(TypedDict):
    id: str
    round: int
    position: Annotated[int, "From 0. In a knockout, the winners of 2n and 2n + 1 meet at n."]
    players: Annotated[list[Username], "One alone has a bye. The first fires first in the first game."]
    names: NotRequired[Names]
    seeds: Annotated[list[int], "By player."]
    score: Annotated[list[int], "Games won, by player."]
    points: Annotated[list[float], "By player."]
    status: Annotated[str, closed_enum([Stage.RUNNING, Stage.FINISHED, Stage.CANCELLED])]
    winner: Annotated[str | None, "A username. Null until it has finished, and if nobody won."]
    winner_seed: Annotated[int | None, "The same by seed, which a deleted account keeps."]
    walkover: Annotated[bool, "Whether an absence decided it."]
    set_by_organiser: Annotated[bool, "Whether its result was set by hand. `score` is still as played."]
    games: Annotated[list[str], "Their ids, in the order that they started."]
    live_games: Annotated[list[str], "Those that are not in the score yet."]
    void_games: Annotated[
        list[str], "Others, which do not count: replayed, called off, or too late in an arena."
    ]


class GameOfMatch(NamedTuple):
    id: str
    counted: bool = False
    void: str | None = None


class HistoryEntryJson(Named):
    id: int
    at: datetime
    change: ChangeName
    role: Annotated[str, "Of whoever made it.", open_enum(Role.values)]
    by: Annotated[str | None, "A username. Null for staff, the service and a deleted account."]
    by_name: NotRequired[ManagedName]
    username: Annotated[str | None, "Whom it was about, or the winner of a result that was set."]
    round: Annotated[int, "The round that it left the tournament in."]
    match: Annotated[str | None, "A match's id."]
    players: Annotated[list[Username], "Of that match."]
    names: NotRequired[Names]
    reason: str
    before: Annotated[dict[str, Any] | None, "The settings that an edit replaced. Send them back to undo it."]


def present_tournaments(found: Sequence[Tournament], account_id: str | None) -> list[TournamentJson]:
    entrants = Entrant.objects.filter(tournament__in=found)
    counts = dict(entrants.filter(queries.IN_THE_FIELD).values_list("tournament").annotate(Count("id")))
    own = {entry.tournament_id: entry for entry in entrants.filter(account=account_id)} if account_id else {}
    helpers: defaultdict[str, dict[str, str | None]] = defaultdict(dict)
    rows = CoOrganiser.objects.filter(tournament__in=found).order_by("id")
    for tournament_id, helper, username in rows.values_list("tournament", "account", "account__username"):
        helpers[tournament_id][helper] = username

    viewer = Viewer(account_id)
    led = set(queries.led_clubs(account_id)) if account_id and any(each.club_id for each in found) else ()

    def present(each: Tournament) -> TournamentJson:
        organises = account_id == each.organiser_id or account_id in helpers[each.id] or each.club_id in led
        powers = powers_of(each, account_id) if account_id and organises else []
        names = [*filter(None, helpers[each.id].values())]
        return present_tournament(each, counts.get(each.id, 0), own.get(each.id), powers, names, viewer)

    return [present(each) for each in found]


def present_tournament(
    tournament: Tournament,
    entrants: int,
    own: Entrant | None,
    powers: Sequence[Power] = (),
    co_organisers: Sequence[str] = (),
    viewer: Viewer = VISITOR,
) -> TournamentJson:
    shown: TournamentJson = {
        "id": tournament.id,
        "name": tournament.name,
        "description": tournament.description,
        "organiser": tournament.organiser.username,
        "co_organisers": list(co_organisers),
        "club": tournament.club_id,
        "format": Format(tournament.format),
        "ruleset": tournament.ruleset,
        "rules": present_rules(rules_of(tournament)),
        "options": options_of(tournament),
        "kind": tournament.kind,
        "games_per_match": tournament.games_per_match,
        "games_at_once": tournament.games_at_once,
        "rounds": tournament.rounds,
        "next_round": tournament.next_round,
        "minutes": tournament.minutes,
        "max_players": tournament.max_players,
        "starts_at": tournament.starts_at,
        "repeat": tournament.repeat,
        "time_zone": tournament.time_zone,
        "series": tournament.series,
        "visibility": tournament.visibility,
        "rated": tournament.rated,
        "status": tournament.status,
        "cancellation": tournament.cancellation,
        "round": tournament.round,
        "awaits_next_round": awaits_next_round(tournament),
        "paused": tournament.paused_at is not None,
        "pause": _pause(tournament),
        "ends_at": tournament.ends_at,
        "takes_entries": takes_entries(tournament),
        "winner": viewer.username(tournament.winner),
        "has_winner": tournament.winner_id is not None,
        "entrants": entrants,
        "entered": bool(own and (own.seed or not own.withdrawal)),
        "withdrawn": bool(own and own.withdrawal),
        "removed": bool(own and own.withdrawal == Withdrawal.REMOVED),
        "sitting_out": bool(own and own.sitting_out),
        "sitting_out_because": own.sitting_out if own else None,
        "you_may": [power.value for power in powers],
        "created_at": tournament.created_at,
        "started_at": tournament.started_at,
        "ended_at": tournament.ended_at,
        "resting_until": _resting_until(tournament),
    }
    if named := viewer.name(tournament.winner):
        shown["winner_name"] = named["name"]
    return shown


def _pause(tournament: Tournament) -> TournamentPause | None:
    since, until = tournament.paused_at, tournament.paused_until
    if not (since and until and tournament.paused_by):
        return None
    return {"by": tournament.paused_by, "note": tournament.pause_note, "since": since, "until": until}


def present_matches(
    tournament: Tournament, matches: Sequence[Match], viewer: Viewer = VISITOR
) -> list[MatchJson]:
    people = _people(tournament, matches)
    games: defaultdict[int, list[GameOfMatch]] = defaultdict(list)
    rows = MatchGame.objects.filter(match__in=matches).order_by("match", "number")
    for match_id, game_id, counted, void in rows.values_list("match", "game", "counted", "void"):
        games[match_id].append(GameOfMatch(game_id, counted, void))
    return [present_match(tournament, match, people, games[match.id], viewer) for match in matches]


def present_match(
    tournament: Tournament,
    match: Match,
    people: dict[int | None, Glimpse],
    games: Sequence[GameOfMatch],
    viewer: Viewer = VISITOR,
) -> MatchJson:
    unfinished = Stage.CANCELLED if tournament.ended_at else Stage.RUNNING
    players = [people[seed] for seed in match.players]
    shown: MatchJson = {
        "id": str(match.id),
        "round": match.round,
        "position": match.position,
        "players": [*map(viewer.username, players)],
        "seeds": match.players,
        "score": match.wins,
        "points": points(state_of(match), Format(tournament.format)),
        "status": Stage.FINISHED if match.over else unfinished,
        "winner": viewer.username(people.get(match.winner)),
        "winner_seed": match.winner,
        "walkover": match.walkover,
        "set_by_organiser": match.ruled,
        "games": [game.id for game in games if not game.void],
        "live_games": [game.id for game in games if not (game.void or game.counted)],
        "void_games": [game.id for game in games if game.void],
    }
    if any(names := _names(players, viewer)):
        shown["names"] = names
    return shown


def present_history(
    tournament: Tournament, entries: Sequence[HistoryEntry], viewer: Viewer = VISITOR
) -> list[HistoryEntryJson]:
    """For entries of `queries.history`."""
    people = _people(tournament, [entry.match for entry in entries if entry.match])
    return [
        present_history_entry(
            entry, [people[seed] for seed in entry.match.players] if entry.match else [], viewer
        )
        for entry in entries
    ]


def present_history_entry(
    entry: HistoryEntry, players: list[Glimpse], viewer: Viewer = VISITOR
) -> HistoryEntryJson:
    by = None if entry.role == Role.STAFF else entry.by
    shown: HistoryEntryJson = {
        "id": entry.id,
        "at": entry.at,
        "change": entry.change,
        "role": entry.role,
        "by": viewer.username(by),
        "username": viewer.username(entry.account),
        "round": entry.round,
        "match": str(entry.match_id) if entry.match_id else None,
        "players": [*map(viewer.username, players)],
        "reason": entry.reason,
        "before": entry.before,
    }
    if named := viewer.name(entry.account):
        shown["name"] = named["name"]
    if named := viewer.name(by):
        shown["by_name"] = named["name"]
    if any(names := _names(players, viewer)):
        shown["names"] = names
    return shown


def _people(tournament: Tournament, matches: Sequence[Match]) -> dict[int | None, Glimpse]:
    """By seed."""
    seeds = {seed for match in matches for seed in match.players}
    rows = tournament.entrants.filter(seed__in=seeds).values_list("seed", *GLIMPSE)
    return {seed: Glimpse(*account) for seed, *account in rows}


def _names(players: list[Glimpse], viewer: Viewer) -> list[str | None]:
    return [viewer.name(each).get("name") for each in players]


def _resting_until(tournament: Tournament) -> datetime | None:
    until = tournament.resting_until
    return until if until and until > timezone.now() and not tournament.ended_at else None
