"""Getting into a tournament, out of it, and back."""

from collections.abc import Sequence

from django.db.models import Q

from accounts.models import Account, name_hash
from accounts.online import note_seen
from accounts.privacy import are_members, memberships
from accounts.relations import either_blocks
from core.addresses import address_key, current_address
from core.problems import Problem, bad_field
from core.sql import database_time
from games.engine.state import Reason
from games.models import Entrant, Stage, Tournament, Withdrawal
from games.models.tournaments import Change, Role, SittingOut
from games.play.loading import read_many
from games.tournaments import history, queries, results, stages
from games.tournaments.actions.base import change, registered, require_status
from games.tournaments.actions.settings import ANY_KIND
from games.tournaments.arena import A_MOMENT
from games.tournaments.authority import Power, require
from games.tournaments.history import Actor
from games.tournaments.rules.formats import rounds_for
from games.tournaments.rules.matches import Format
from games.tournaments.store import is_arena

REMOVED = "You were removed from this tournament. Its organiser can reinstate you."
OWN_LIMIT = "tournament_entries"


def takes_entries(tournament: Tournament) -> bool:
    """If it has room."""
    if tournament.status != Stage.RUNNING:
        return tournament.status == Stage.OPEN
    if tournament.format == Format.ROUND_ROBIN:
        return tournament.round == 1
    return tournament.format != Format.KNOCKOUT


def join(tournament_id: str, account_id: str) -> None:
    """Enter, or come back."""

    def is_out(tournament: Tournament) -> bool:
        account, entry = registered(Account.objects.get(id=account_id)), _entry(tournament, account_id)
        if account.managed_by_id not in (None, tournament.club_id):
            raise Problem("account_required", "Your club manages this account, so it enters only the club's.")
        if entry and entry.withdrawal == Withdrawal.REMOVED:
            raise Problem("entry_refused", REMOVED)
        if entry and not entry.withdrawal:
            return bool(entry.sitting_out and not tournament.ended_at)
        if either_blocks(tournament.organiser_id, account_id):
            raise Problem("entry_refused")
        _require_a_place(tournament, account, entry)
        return True

    def enter(tournament: Tournament) -> None:
        entry = _entry(tournament, account_id)
        if entry is None:
            made_from = address_key(current_address.get())
            entry = Entrant(tournament=tournament, account_id=account_id, made_from=made_from)
        late = tournament.started_at and not entry.seed
        let_in(tournament, entry)
        if late:
            history.record(tournament, Change.ENTERED_LATE, actor, [], account_id=account_id)

    actor = Actor(account_id, Role.ENTRANT)
    change(tournament_id, actor, is_out, enter, OWN_LIMIT)
    note_seen([account_id])  # An arena pairs them at once.


def _require_a_place(tournament: Tournament, account: Account, entry: Entrant | None) -> None:
    require_status(tournament, "Entries have closed", Stage.OPEN, Stage.RUNNING)
    if tournament.club_id and not are_members(tournament.club_id, [account.id]):
        raise Problem("wrong_phase", "This tournament is a club's, and that account is no longer a member.")
    if entry and entry.seed:
        return
    _require_room(tournament, [account])


def _require_room(tournament: Tournament, newcomers: Sequence[Account]) -> None:
    if any(tournament.kind not in (ANY_KIND, account.kind) for account in newcomers):
        raise Problem("wrong_kind", f"Only {tournament.kind} accounts may enter, and this is not one.")
    if not takes_entries(tournament):
        closes = "its start" if tournament.format == Format.KNOCKOUT else "its second round"
        raise Problem("wrong_phase", f"Entries have closed: this format takes none after {closes}.")
    if tournament.status == Stage.OPEN and not tournament.organiser.is_active:
        raise Problem("wrong_phase", "Entries have closed: the organiser's account has gone.")
    free = tournament.max_players - tournament.entrants.filter(queries.IN_THE_FIELD).count()
    if free <= 0:
        raise Problem("tournament_full", f"All {tournament.max_players} places are taken.")
    if free < len(newcomers):
        raise Problem(
            "tournament_full", f"That is {len(newcomers)} more entrants, and it has room for {free}."
        )


def enter_members(tournament_id: str, actor: Actor, usernames: Sequence[str]) -> bool:
    """As a leader of its club: all of them, or none. Those who are in it already stay as they are."""

    def outside(tournament: Tournament) -> list[Entrant]:
        if tournament.club_id not in set(queries.led_clubs(actor.account_id or "")):
            raise Problem("not_leader", "Only a club's leader can enter its members, in its own tournament.")
        earlier = {entry.account_id: entry for entry in tournament.entrants.select_related("account")}
        entries = [
            earlier.get(account.id) or Entrant(tournament=tournament, account=account, made_from=made_from)
            for account in _managed_members(tournament, usernames)
        ]
        entries = [entry for entry in entries if entry.withdrawal or not entry.id]
        if removed := [str(entry.account) for entry in entries if entry.withdrawal == Withdrawal.REMOVED]:
            raise Problem("entry_refused", f"{removed[0]} was removed from this tournament. Reinstate them.")
        if entries:
            require_status(tournament, "Entries have closed", Stage.OPEN, Stage.RUNNING)
        if newcomers := [entry.account for entry in entries if not entry.seed]:
            _require_room(tournament, newcomers)
        return entries

    def enter(tournament: Tournament) -> None:
        entries = outside(tournament)
        for entry in entries:
            kept = Change.BROUGHT_BACK if entry.seed else Change.ENTERED_LATE
            let_in(tournament, entry)
            if tournament.started_at:
                history.record(tournament, kept, actor, [], account_id=entry.account_id)
        history.tell(tournament, Change.ENTERED, [entry.account_id for entry in entries])

    made_from = address_key(current_address.get())
    return change(tournament_id, actor, outside, enter)


def _managed_members(tournament: Tournament, usernames: Sequence[str]) -> list[Account]:
    wanted = {name_hash(username): username for username in usernames}
    members = memberships().filter(club=tournament.club_id, account__name_hash__in=wanted)
    found = {member.account.name_hash: member.account for member in members.select_related("account")}
    for hashed, username in wanted.items():
        if hashed not in found or not found[hashed].is_active:
            raise bad_field("usernames", "unknown_player", f"The club has no member {username} who can play.")
        if not found[hashed].managed_by_id:
            raise Problem(
                "not_managed", f"{username} has an account of their own, so only they can enter it."
            )
    return [found[hashed] for hashed in wanted]


def let_in(tournament: Tournament, entry: Entrant) -> None:
    """For a tournament that is locked, and has a place for this entry, which may be new."""
    now = database_time()
    entry.withdrawal, entry.sitting_out, entry.missed_in_a_row = None, None, 0
    late = tournament.started_at and not entry.seed
    if tournament.started_at:
        entry.free_since, tournament.due_at = now - A_MOMENT, now
        tournament.revision += 1
    if late:
        entry.seed = queries.seeded(tournament).count() + 1
        entry.first_round = tournament.round + (tournament.format == Format.SWISS)
    entry.save()
    if late and entry.seed and tournament.format == Format.ROUND_ROBIN:
        _join_the_first_round(tournament, entry.seed)


def _join_the_first_round(tournament: Tournament, seed: int) -> None:
    """Against whoever was resting. If nobody was, it is the newcomer who rests."""
    tournament.rounds = rounds_for(Format.ROUND_ROBIN, seed)
    paired = list(tournament.matches.values_list("players", flat=True))
    if resting := set(range(1, seed)).difference(*paired):
        stages.new_match(tournament, len(paired), [*resting, seed]).save()
        tournament.waiting_since = None


def bring_back(tournament_id: str, actor: Actor, account_id: str) -> bool:
    """As the organiser, someone who missed a game or whom an organiser sat out."""

    def sits_out(tournament: Tournament) -> bool:
        require(tournament, actor, Power.REMOVE)
        entry = _named_entry(tournament, account_id)
        if entry.withdrawal == Withdrawal.REMOVED:
            raise Problem("wrong_phase", "This entrant was removed. Reinstate them.")
        if entry.withdrawal or entry.sitting_out == SittingOut.ASKED:
            raise Problem("wrong_phase", "This entrant chose to stop, so only they can come back.")
        return bool(entry.sitting_out and not tournament.ended_at)

    def bring(tournament: Tournament) -> None:
        let_in(tournament, _named_entry(tournament, account_id))
        history.record(tournament, Change.BROUGHT_BACK, actor, [account_id], account_id=account_id)

    return change(tournament_id, actor, sits_out, bring)


def sit_out(tournament_id: str, actor: Actor, account_id: str) -> bool:
    """Oneself, or another as the organiser."""
    own = actor.role is Role.ENTRANT
    why = SittingOut.ASKED if own else SittingOut.ORGANISER

    def plays(tournament: Tournament) -> bool:
        if not own:
            require(tournament, actor, Power.REMOVE)
        entry = _entry(tournament, account_id) if own else _named_entry(tournament, account_id)
        if entry is None or entry.withdrawal:
            raise Problem("wrong_phase", "Only someone who is in the tournament can sit out.")
        return not tournament.ended_at and entry.sitting_out not in (SittingOut.ASKED, why)

    def step_out(tournament: Tournament) -> None:
        tournament.entrants.filter(account=account_id).update(sitting_out=why)
        tournament.revision, tournament.due_at = tournament.revision + 1, database_time()
        # A game may start before they can say so. Calling off a rated one would be a way to dodge a loss.
        if tournament.started_at and not (tournament.rated or is_arena(tournament)):
            theirs = queries.live_games(tournament).filter(game__seats__account=account_id)
            games = read_many(list(theirs.values_list("game", flat=True)))
            unmoved = [game.id for game in games if not game.state.has_moved(game.require_seat(account_id))]
            results.make_void(tournament, tournament.games.filter(game__in=unmoved))
            results.settle_matches(tournament)
        if not own:
            history.record(tournament, Change.SAT_OUT, actor, [account_id], account_id=account_id)

    return change(tournament_id, actor, plays, step_out, OWN_LIMIT if own else "tournament_changes")


def withdraw(tournament_id: str, account_id: str) -> None:
    def take_out(tournament: Tournament) -> None:
        if tournament.status == Stage.OPEN:
            tournament.entrants.filter(account=account_id).delete()
        else:
            stages.withdraw(tournament, {account_id: Withdrawal.WITHDREW})

    def is_in(tournament: Tournament) -> bool:
        return (
            not tournament.ended_at
            and tournament.entrants.filter(account=account_id, withdrawal=None).exists()
        )

    change(tournament_id, Actor(account_id, Role.ENTRANT), is_in, take_out, OWN_LIMIT)


def remove(tournament_id: str, actor: Actor, account_id: str) -> bool:
    """Someone who has withdrawn can be removed too, which keeps them from coming back."""

    def is_in(tournament: Tournament) -> bool:
        require(tournament, actor, None if tournament.ended_at else Power.REMOVE)
        entry = _entry(tournament, account_id)
        return bool(entry and entry.withdrawal != Withdrawal.REMOVED and not tournament.ended_at)

    def take_out(tournament: Tournament) -> None:
        history.record(tournament, Change.REMOVED, actor, [], account_id=account_id)
        stages.withdraw(tournament, {account_id: Withdrawal.REMOVED})

    return change(tournament_id, actor, is_in, take_out)


def reinstate(tournament_id: str, actor: Actor, account_id: str) -> bool:
    """If the removal cost them a game or the match of this round, that is played after all."""

    def was_removed(tournament: Tournament) -> bool:
        require(tournament, actor, Power.REMOVE)
        entry = _named_entry(tournament, account_id)
        if entry.withdrawal != Withdrawal.REMOVED:
            return False
        _require_a_place(tournament, entry.account, entry)
        return True

    def put_back(tournament: Tournament) -> None:
        entry = _named_entry(tournament, account_id)
        if entry.seed:
            _undo_forfeits(tournament, entry.seed, account_id)
        let_in(tournament, entry)
        history.record(tournament, Change.REINSTATED, actor, [account_id], account_id=account_id)

    return change(tournament_id, actor, was_removed, put_back)


def _undo_forfeits(tournament: Tournament, seed: int, account_id: str) -> None:
    removal = tournament.history.filter(change=Change.REMOVED, account=account_id).order_by("id").last()
    if removal is None:
        return
    results.count_ended_games(tournament, None)
    matches = tournament.matches.filter(round=tournament.round, players__contains=[seed], ruled=False)
    lost = Q(game__ended_at__gte=removal.at, game__result__reason__in=[Reason.ADJUDICATED, Reason.STAFF])
    forfeited = results.make_void(tournament, tournament.games.filter(lost, match__in=matches))
    results.decide_again(tournament, {*forfeited, *matches.filter(walkover=True)})


def _entry(tournament: Tournament, account_id: str) -> Entrant | None:
    return tournament.entrants.filter(account=account_id).first()


def _named_entry(tournament: Tournament, account_id: str) -> Entrant:
    entry = _entry(tournament, account_id)
    if entry is None:
        raise bad_field("username", "not_entered", "That player has not entered this tournament.")
    return entry
