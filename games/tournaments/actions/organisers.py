"""Co-organisers, who can do all that the organiser can but choose more of them."""

from accounts.models import Account, Kind
from accounts.privacy import are_members
from accounts.relations import either_blocks
from core.problems import Problem
from games.models import CoOrganiser, Stage, Tournament
from games.models.tournaments import Change
from games.tournaments import history, queries
from games.tournaments.actions.base import change, require_status
from games.tournaments.authority import Power, require
from games.tournaments.history import Actor

MAX_CO_ORGANISERS = 10


def add(tournament_id: str, actor: Actor, account: Account) -> bool:
    def is_new(tournament: Tournament) -> bool:
        require(tournament, actor, Power.APPOINT)
        organisers = queries.organisers_of(tournament)
        if account.id in organisers:
            return False
        require_status(tournament, "It needs no more organisers", Stage.OPEN, Stage.RUNNING)
        unfit = account.kind == Kind.GUEST or account.house or not account.is_active
        outsider = tournament.club_id and not are_members(tournament.club_id, [account.id])
        if unfit or outsider or account.managed_by_id or either_blocks(tournament.organiser_id, account.id):
            raise Problem("entry_refused", "That account cannot be made an organiser of this tournament.")
        if tournament.co_organisers.count() >= MAX_CO_ORGANISERS:
            raise Problem(
                "tournament_full", f"It has {MAX_CO_ORGANISERS} co-organisers. Take one away first."
            )
        return True

    def appoint(tournament: Tournament) -> None:
        CoOrganiser.objects.create(tournament=tournament, account=account)
        history.record(tournament, Change.ORGANISER_ADDED, actor, [account.id], account=account)

    return change(tournament_id, actor, is_new, appoint)


def remove(tournament_id: str, actor: Actor, account: Account) -> bool:
    """A co-organiser can also step down."""

    def is_one(tournament: Tournament) -> bool:
        if account.id != actor.account_id:
            require(tournament, actor, Power.APPOINT)
        if account.id == tournament.organiser_id:
            raise Problem("wrong_phase", "Its main organiser cannot be taken away.")
        return tournament.co_organisers.filter(account=account).exists()

    def dismiss(tournament: Tournament) -> None:
        tournament.co_organisers.filter(account=account).delete()
        history.record(tournament, Change.ORGANISER_REMOVED, actor, [account.id], account=account)

    return change(tournament_id, actor, is_one, dismiss)
