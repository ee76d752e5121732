"""Making a tournament, and changing its settings."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass, fields, replace
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction

from accounts.actions import lock_active, require_own
from accounts.models import Account, Kind
from core.addresses import address_key, current_address
from core.ids import digest
from core.problems import Problem, bad_field
from core.rate_limits import charge
from core.shapes import stamp
from core.sql import database_time
from games.engine.rules import CUSTOM, RANKED, Options, Rules
from games.lobby import idempotency
from games.models import AuditEntry, Stage, Tournament, Visibility
from games.models.tournaments import Change, NextRound, Role
from games.play.rulesets import present_rules
from games.tournaments import history, queries, series
from games.tournaments.actions.base import change, require_status
from games.tournaments.authority import Power, require, require_staff
from games.tournaments.history import Actor
from games.tournaments.rules.formats import MAX_ENTRANTS, MAX_GAMES, most_games, rounds_for
from games.tournaments.rules.matches import Format
from games.tournaments.store import is_arena, options_of, rules_of

ANY_KIND = "any"
MAKE_RATED = "make_rated"
MAX_GAMES_A_MATCH_OF_PEOPLE = 25
MAX_UNFINISHED = 10
LATEST_START = timedelta(days=366)
WORDS = {"name", "description"}
AFTER_THE_START = {*WORDS, "options", "rounds", "next_round", "minutes"}
_ALWAYS_IN_A_FINGERPRINT = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class TournamentRequest:
    """Each field is a column of `Tournament`."""

    name: str
    format: Format
    ruleset: str
    options: Options
    kind: str
    games_per_match: int
    games_at_once: int
    rounds: int | None = None
    max_players: int | None = None
    starts_at: datetime | None = None
    visibility: str
    rated: bool
    rules: Rules
    description: str = ""
    minutes: int | None = None
    next_round: str = NextRound.AUTOMATIC.value
    repeat: str | None = None
    time_zone: str | None = None
    club_id: str | None = None

    @classmethod
    def of(cls, tournament: Tournament) -> "TournamentRequest":
        stored = cls(**{field.name: getattr(tournament, field.name) for field in fields(cls)})
        rounds = tournament.rounds if tournament.format == Format.SWISS else None
        form, options, rules = Format(tournament.format), options_of(tournament), rules_of(tournament)
        return replace(stored, format=form, options=options, rules=rules, rounds=rounds)

    def columns(self) -> dict[str, Any]:
        return {
            **{field.name: getattr(self, field.name) for field in fields(self)},
            "format": self.format.value,
            "options": asdict(self.options),
            "rules": asdict(self.rules) if self.ruleset == CUSTOM else None,
        }

    def fingerprint(self) -> str:
        """It is stored, so adding a setting must not change it. A ruleset's name stands for its rules."""
        named = dict(zip((field.name for field in fields(self)), astuple(self), strict=True))
        for field in fields(self)[_ALWAYS_IN_A_FINGERPRINT:]:
            if named[field.name] == field.default or (field.name == "rules" and self.ruleset != CUSTOM):
                del named[field.name]
        return digest(repr(tuple(named.values())))

    def games_with(self, entrants: int) -> int:
        return most_games(self.format, entrants, self.games_per_match, self.rounds)


def create(account_id: str, requested: TournamentRequest, idempotency_key: str | None = None) -> str:
    chosen = _checked(requested)
    with transaction.atomic():
        organiser = lock_active(account_id)
        require_own(organiser)
        if chosen.club_id and chosen.club_id not in queries.led_clubs(account_id):
            raise bad_field("club", "unknown_club", "You lead no open club with that id.")
        earlier = idempotency.earlier_use(organiser, idempotency_key, requested.fingerprint())
        if earlier and earlier.tournament_id:
            return earlier.tournament_id
        now = database_time()
        _check_start(chosen, now)
        if chosen.rated:
            require_staff(organiser, "Only staff can make a tournament rated")
        _check_rated(chosen)
        require_room_for_another(organiser.id)
        charge("new_tournaments", organiser.id)
        tournament = Tournament(
            **chosen.columns(),
            organiser=organiser,
            created_at=now,
            due_at=now,
            visited_at=now,
            made_from=address_key(current_address.get()),
        )
        series.schedule(tournament)
        tournament.save(force_insert=True)
        idempotency.remember(organiser, idempotency_key, requested.fingerprint(), tournament_id=tournament.id)
        if tournament.rated:
            _audit_rating(tournament, organiser.id)
        return tournament.id


def require_room_for_another(organiser_id: str) -> None:
    unfinished = Tournament.objects.filter(organiser=organiser_id, ended_at=None)
    if settings.RATE_LIMITS and unfinished.count() >= MAX_UNFINISHED:
        raise Problem(
            "too_many_tournaments",
            f"Its organiser has {MAX_UNFINISHED} open or running tournaments. Finish or cancel one first.",
        )


def edit(tournament_id: str, actor: Actor, revise: Callable[[TournamentRequest], TournamentRequest]) -> bool:
    """`revise` gives the settings that are wanted, from those that it has."""

    def wanted_in(tournament: Tournament) -> TournamentRequest | None:
        require(tournament, actor, Power.RENAME)
        present = TournamentRequest.of(tournament)
        wanted = revise(present)
        if not (changed := _differences(present, wanted)):
            return None
        if "club_id" in changed:
            raise bad_field("club", "fixed", "A tournament's club cannot change. Make a new tournament.")
        if changed <= WORDS:
            return wanted
        require_status(tournament, "Only its name and description can change", Stage.OPEN, Stage.RUNNING)
        require(tournament, actor, Power.EDIT)
        if tournament.started_at:
            _check_while_running(tournament, present, wanted)
            return _checked(wanted)
        if "starts_at" in changed:
            _check_start(wanted, database_time())
        if wanted.rated and not present.rated and actor.role is not Role.STAFF:
            require_staff(Account.objects.get(id=actor.account_id), "Only staff can make a tournament rated")
        if wanted.max_players == present.max_players == _room(replace(present, max_players=None)):
            wanted = replace(wanted, max_players=None)  # It was as many as the limits allowed, and stays so.
        wanted = _checked(wanted)
        _check_rated(wanted)
        _check_entrants(tournament, wanted)
        return wanted if wanted != present else None

    def save(tournament: Tournament) -> None:
        present, wanted = TournamentRequest.of(tournament), wanted_in(tournament)
        assert wanted is not None
        changed = _differences(present, wanted)
        if "options" in changed and not is_arena(tournament):  # This round's matches keep their timer.
            tournament.matches.filter(round=tournament.round, timer=None).update(
                timer=present.options.timer.value
            )
        if tournament.ends_at and wanted.minutes and present.minutes:
            tournament.ends_at += timedelta(minutes=wanted.minutes - present.minutes)
        for column, value in wanted.columns().items():
            if column in changed:
                setattr(tournament, column, value)
        if "visibility" in changed:  # The link of a series leads to all its tournaments.
            tournament.series = None
        if changed & {"visibility", "repeat", "starts_at", "time_zone"}:
            series.schedule(tournament)
        if wanted.rated and not present.rated and actor.role is not Role.STAFF:
            _audit_rating(tournament, actor.account_id)
        told = [] if tournament.ended_at else queries.concerned_by(tournament)
        history.record(tournament, Change.EDITED, actor, told, before=_as_input(present, changed))

    return change(tournament_id, actor, wanted_in, save)


def _differences(one: TournamentRequest, other: TournamentRequest) -> set[str]:
    return {field.name for field in fields(one) if getattr(one, field.name) != getattr(other, field.name)}


def _as_input(chosen: TournamentRequest, names: set[str]) -> dict[str, Any]:
    """Sending it back undoes the edit."""
    names = names | {"rules", "ruleset", "options"} if names & {"rules", "ruleset"} else names
    rules = {**present_rules(chosen.rules), "ships": [asdict(ship) for ship in chosen.rules.ships]}
    shown = {**chosen.columns(), "rules": rules, "starts_at": stamp(chosen.starts_at)}
    return {name: shown[name] for name in sorted(names)}


def _checked(requested: TournamentRequest) -> TournamentRequest:
    """Settings that agree with each other, with the number of places filled in."""
    arena, people = requested.format is Format.ARENA, requested.kind == Kind.HUMAN
    conflicts = {
        "rounds": (requested.rounds and requested.format is not Format.SWISS, "Only a Swiss takes this."),
        "minutes": (requested.minutes and not arena, "Only an arena takes this."),
        "games_per_match": (arena and requested.games_per_match > 1, "An arena's matches are of one game."),
        "next_round": (arena and requested.next_round == NextRound.MANUAL, "An arena has no rounds."),
        "visibility": (
            requested.club_id and requested.visibility == Visibility.PUBLIC,
            "A club's tournament is private.",
        ),
        "options.timer": (arena and requested.options.slow, "An arena is too short for slow games."),
    }
    for field, (conflict, why) in conflicts.items():
        if conflict:
            raise bad_field(field, "conflict", f"{why} Leave it out.")
    if arena and not requested.minutes:
        raise bad_field("minutes", "required", "Say for how many minutes the arena runs.")
    if requested.repeat and not requested.starts_at:
        raise bad_field(
            "starts_at", "required", "A tournament that repeats needs the time of its first start."
        )
    if requested.repeat and not requested.time_zone:
        raise bad_field("time_zone", "required", "Say whose clocks it follows, like Europe/London.")
    if people and requested.games_per_match > MAX_GAMES_A_MATCH_OF_PEOPLE:
        most = MAX_GAMES_A_MATCH_OF_PEOPLE
        raise bad_field("games_per_match", "max_value", f"People play at most {most} games a match.")
    at_once = 1 if people or arena else requested.games_at_once
    return replace(requested, games_at_once=at_once, max_players=_room(requested))


def _check_start(requested: TournamentRequest, now: datetime) -> None:
    if requested.starts_at and not now < requested.starts_at <= now + LATEST_START:
        code = "in_the_past" if requested.starts_at <= now else "too_late"
        raise bad_field("starts_at", code, "Give a time in the coming year, or leave it out.")


def why_not_rated(requested: TournamentRequest) -> str | None:
    if requested.ruleset not in RANKED:
        return f"Only {' and '.join(RANKED)} have ratings. Leave this out."
    if requested.options.slow:
        return "Slow games are casual, so a slow tournament cannot be rated."
    if requested.next_round == NextRound.MANUAL:
        return "A rated tournament's rounds start by themselves, so that nobody is taken by surprise."
    if requested.visibility != Visibility.PUBLIC:
        return "A rated tournament must be public, as ratings are."
    return None


def _check_rated(requested: TournamentRequest) -> None:
    if requested.rated and (why := why_not_rated(requested)):
        raise bad_field("rated", "conflict", why)


def _check_entrants(tournament: Tournament, wanted: TournamentRequest) -> None:
    entrants = tournament.entrants.filter(queries.IN_THE_FIELD)
    if (count := entrants.count()) > (wanted.max_players or 0):
        raise bad_field(
            "max_players",
            "conflict",
            f"{count} have entered, and there would be {wanted.max_players} places.",
        )
    if wanted.kind != ANY_KIND and entrants.exclude(account__kind=wanted.kind).exists():
        raise bad_field("kind", "conflict", "Some of the entrants are not of that kind. Remove them first.")


def _check_while_running(
    tournament: Tournament, present: TournamentRequest, wanted: TournamentRequest
) -> None:
    if fixed := sorted(_differences(present, wanted) - AFTER_THE_START):
        where = " Change it in the next of the series." if tournament.series else ""
        raise bad_field(fixed[0], "fixed", f"This cannot change once the tournament has started.{where}")
    if replace(wanted.options, timer=present.options.timer) != present.options:
        raise bad_field("options", "fixed", "Of these, only `timer` can change once it has started.")
    if wanted.options.slow != present.options.slow:
        raise bad_field(
            "options.timer", "conflict", "It cannot change between live and slow once it has started."
        )
    _check_rated(wanted)
    if wanted.rounds == present.rounds or wanted.format is not Format.SWISS:
        return
    most = rounds_for(Format.ROUND_ROBIN, queries.seeded(tournament).count())
    if not tournament.round <= (wanted.rounds or 0) <= most:
        detail = f"Give from {tournament.round}, the present round, to {most}, when everyone has met."
        raise bad_field("rounds", "conflict", detail)
    if wanted.games_with(wanted.max_players or 0) > MAX_GAMES:
        raise bad_field(
            "rounds", "too_many_games", f"That could take over {MAX_GAMES:,} games, which is the limit."
        )


def _room(requested: TournamentRequest) -> int:
    """The most entrants. Fixing it here means that no tournament meets a limit once it has started."""
    most = MAX_ENTRANTS[requested.format]
    fit = 1 + bisect_right(range(2, most + 1), MAX_GAMES, key=requested.games_with)
    wanted = requested.max_players or fit
    if wanted > most:
        raise bad_field("max_players", "max_value", f"This format takes at most {most} entrants.")
    if wanted > fit:
        raise bad_field(
            "max_players",
            "too_many_games",
            f"That could take {requested.games_with(wanted):,} games, and the limit is {MAX_GAMES:,}. "
            f"Allow at most {fit} entrants, or play fewer games a match.",
        )
    return wanted


def _audit_rating(tournament: Tournament, staff_id: str | None) -> None:
    AuditEntry.objects.create(
        at=database_time(), staff_id=staff_id, deed=MAKE_RATED, tournament=tournament, reason="Their own."
    )
