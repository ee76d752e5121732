"""Keeping a club's tournament to that club's members."""

from accounts.models import Club
from accounts.privacy import memberships
from games.models import Stage, Tournament, Withdrawal
from games.models.tournaments import Cancellation
from games.tournaments import stages
from games.tournaments.queries import ACCOUNT_IS_ACTIVE
from games.tournaments.store import locked


def follow_club(tournament: Tournament) -> None:
    """For one that is locked. Whoever has left its club is out, and a closed club's is cancelled."""
    if tournament.club_id is None or tournament.ended_at:
        return
    if Club.objects.filter(id=tournament.club_id, closed_at__isnull=False).exists():
        stages.cancel(tournament, Cancellation.CLUB_CLOSED)
        return
    _pass_on(tournament)
    members = memberships().filter(club=tournament.club_id).values("account")
    tournament.co_organisers.exclude(account__in=members).delete()
    gone = tournament.entrants.filter(withdrawal=None).exclude(account__in=members)
    if tournament.status == Stage.OPEN:
        gone.delete()
    else:
        ids = gone.values_list("account", flat=True)
        stages.withdraw(tournament, dict.fromkeys(ids, Withdrawal.LEFT_CLUB))


def _pass_on(tournament: Tournament) -> None:
    """From an organiser who has gone to the leader who has been in the club longest."""
    able = memberships().filter(ACCOUNT_IS_ACTIVE, club=tournament.club_id)
    if able.filter(account=tournament.organiser_id).exists():
        return
    if heir := able.filter(leader=True).select_related("account").order_by("id").first():
        tournament.organiser = heir.account
        tournament.co_organisers.filter(account=heir.account).delete()
        tournament.revision += 1


def follow_all(club_id: str) -> None:
    """With no lock held. The pass would come to the same, but later."""
    unfinished = Tournament.objects.filter(club=club_id, ended_at=None)
    for tournament_id in unfinished.values_list("id", flat=True):
        with locked(tournament_id) as tournament:
            follow_club(tournament)
