"""What organisers and entrants do.

A request that is refused, or changes nothing, is answered before the lock is taken. So nobody can keep the
pass from a tournament by repeating one.
"""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass, replace
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction

from accounts.actions import lock_active, named_in
from accounts.models import Account, Kind
from accounts.relations import either_blocks
from core.addresses import address_key, current_address
from core.ids import digest
from core.problems import Problem, bad_field
from core.rate_limits import charge
from core.sql import database_time
from games.engine.rules import CUSTOM, RANKED, Options, Rules
from games.lobby import idempotency
from games.models import AuditEntry, Entrant, Stage, Tournament, Visibility, Withdrawal
from games.models.tournaments import Cancellation
from games.tournaments import queries, staff_actions, stages
from games.tournaments.authority import Power, protect_ratings, require_organiser, require_staff
from games.tournaments.rules.formats import most_games
from games.tournaments.rules.matches import Format
from games.tournaments.store import locked

ANY_KIND = "any"
MAX_ENTRANTS = {Format.ROUND_ROBIN: 128, Format.SWISS: 1024, Format.KNOCKOUT: 1024}
MAX_GAMES = 50_000
MAX_UNFINISHED = 10
LATEST_START = timedelta(days=366)


@dataclass(frozen=True, slots=True, kw_only=True)
class TournamentRequest:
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

    def fingerprint(self) -> str:
        # A ruleset's name stands for its rules.
        return digest(repr(astuple(self) if self.ruleset == CUSTOM else astuple(self)[:-1]))

    def games_with(self, entrants: int) -> int:
        return most_games(self.format, entrants, self.games_per_match, self.rounds)


def create(account_id: str, requested: TournamentRequest, idempotency_key: str | None = None) -> str:
    with transaction.atomic():
        organiser = _registered(lock_active(account_id))
        earlier = idempotency.earlier_use(organiser, idempotency_key, requested.fingerprint())
        if earlier and earlier.tournament_id:
            return earlier.tournament_id
        now = database_time()
        _admit(organiser, requested, now)
        tournament = _store(organiser, replace(requested, max_players=_room(requested)), now)
        idempotency.remember(organiser, idempotency_key, requested.fingerprint(), tournament_id=tournament.id)
        if tournament.rated:
            AuditEntry.objects.create(
                at=now,
                staff=organiser,
                deed=staff_actions.make_rated.name,
                tournament=tournament,
                reason="Their own.",
            )
        return tournament.id


def _admit(organiser: Account, requested: TournamentRequest, now: datetime) -> None:
    if requested.starts_at and not now < requested.starts_at <= now + LATEST_START:
        code = "in_the_past" if requested.starts_at <= now else "too_late"
        raise bad_field("starts_at", code, "Give a time in the coming year, or leave it out.")
    if requested.rated:
        require_staff(organiser, "Only staff can make a tournament rated")
    if requested.rated and requested.ruleset not in RANKED:
        raise bad_field("rated", "conflict", f"Only {' and '.join(RANKED)} have ratings. Leave this out.")
    if requested.rated and requested.options.slow:
        raise bad_field("rated", "conflict", "Slow games are casual, so a slow tournament cannot be rated.")
    if requested.rated and requested.visibility != Visibility.PUBLIC:
        raise bad_field("rated", "conflict", "A rated tournament must be public, as ratings are.")
    unfinished = Tournament.objects.filter(organiser=organiser, ended_at=None)
    if settings.RATE_LIMITS and unfinished.count() >= MAX_UNFINISHED:
        raise Problem(
            "too_many_tournaments",
            f"You have {MAX_UNFINISHED} tournaments that are open or running. Finish or cancel one first.",
        )
    charge("new_tournaments", organiser.id)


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


def _store(organiser: Account, requested: TournamentRequest, now: datetime) -> Tournament:
    chosen = {name: getattr(requested, name) for name in requested.__slots__}
    chosen["rules"] = asdict(requested.rules) if requested.ruleset == CUSTOM else None
    return Tournament.objects.create(
        **{**chosen, "options": asdict(requested.options), "format": requested.format.value},
        organiser=organiser,
        created_at=now,
        due_at=now,
        visited_at=now,
        made_from=address_key(current_address.get()),
    )


def join(tournament_id: str, account_id: str) -> None:
    def is_new(tournament: Tournament) -> bool:
        account = _registered(Account.objects.get(id=account_id))
        entry = tournament.entrants.filter(account=account).first()
        if entry and entry.withdrawal == Withdrawal.REMOVED:
            raise Problem("entry_refused")
        if entry and not entry.withdrawal:
            return False
        if either_blocks(tournament.organiser_id, account_id):
            raise Problem("entry_refused")
        if tournament.kind not in (ANY_KIND, account.kind):
            raise Problem("wrong_kind", f"Only {tournament.kind} accounts may enter, and yours is not one.")
        _require(tournament, Stage.OPEN, "Entries have closed")
        if not tournament.organiser.is_active:
            raise Problem("wrong_phase", "Entries have closed: the organiser's account has gone.")
        if tournament.entrants.filter(queries.IN_THE_FIELD).count() >= tournament.max_players:
            raise Problem("tournament_full", f"All {tournament.max_players} places are taken.")
        return True

    def enter(tournament: Tournament) -> None:
        made_from = address_key(current_address.get())
        Entrant.objects.create(tournament=tournament, account_id=account_id, made_from=made_from)

    _change(tournament_id, is_new, enter)


def withdraw(tournament_id: str, account_id: str, username: str | None = None) -> None:
    """Oneself; or with another's `username`, as the organiser."""
    leaver = named_in("username", username).id if username else account_id
    if leaver != account_id:
        require_organiser(queries.tournament(tournament_id), account_id)

    def is_in(tournament: Tournament) -> bool:
        if leaver != account_id:
            protect_ratings(tournament, Power.REMOVE)
        staying = tournament.entrants.filter(account=leaver, withdrawal=None)
        return tournament.ended_at is None and staying.exists()

    def take_out(tournament: Tournament) -> None:
        if leaver != account_id:
            stages.withdraw(tournament, {leaver: Withdrawal.REMOVED})
        elif tournament.status == Stage.OPEN:
            tournament.entrants.filter(account=leaver).delete()
        else:
            stages.withdraw(tournament, {leaver: Withdrawal.WITHDREW})

    _change(tournament_id, is_in, take_out)


def start(tournament_id: str, account_id: str) -> None:
    def is_to_start(tournament: Tournament) -> bool:
        require_organiser(tournament, account_id)
        if tournament.started_at and tournament.status != Stage.CANCELLED:
            return False
        _require(tournament, Stage.OPEN, "It cannot be started")
        protect_ratings(tournament, Power.START)
        return True

    def begin(tournament: Tournament) -> None:
        if not stages.begin(tournament):
            raise Problem("too_few_entrants")

    _change(tournament_id, is_to_start, begin)


def cancel(tournament_id: str, account_id: str) -> None:
    def is_to_cancel(tournament: Tournament) -> bool:
        require_organiser(tournament, account_id)
        if tournament.status == Stage.FINISHED:
            raise Problem("wrong_phase", "This tournament has finished, so it cannot be cancelled.")
        protect_ratings(tournament, Power.CANCEL)
        return tournament.status != Stage.CANCELLED

    _change(tournament_id, is_to_cancel, lambda found: stages.cancel(found, Cancellation.ORGANISER))


def _change(
    tournament_id: str, needed: Callable[[Tournament], bool], make: Callable[[Tournament], object]
) -> None:
    if needed(queries.tournament(tournament_id)):
        with locked(tournament_id) as tournament:
            if needed(tournament):
                make(tournament)


def _registered(account: Account) -> Account:
    if account.kind == Kind.GUEST:
        raise Problem("account_required")
    return account


def _require(tournament: Tournament, status: Stage, refusal: str) -> None:
    if tournament.status != status:
        raise Problem("wrong_phase", f"{refusal}: this tournament is {tournament.status}.")
