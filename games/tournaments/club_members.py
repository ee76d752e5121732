"""Keeping a club's tournament to that club's members."""

from accounts.models import Club
from accounts.privacy import memberships
from games.models import Stage, Tournament, Withdrawal
from games.models.tournaments import Cancellation
from games.tournaments import stages
from games.tournaments.store import locked


def follow_club(tournament: Tournament) -> None:
    """For one that is locked. Whoever has left its club is out, and a closed club's is cancelled."""
    if tournament.club_id is None or tournament.ended_at:
        return
    if Club.objects.filter(id=tournament.club_id, closed_at__isnull=False).exists():
        stages.cancel(tournament, Cancellation.CLUB_CLOSED)
        return
    members = memberships().filter(club=tournament.club_id).values("account")
    tournament.co_organisers.exclude(account__in=members).delete()
    gone = tournament.entrants.filter(withdrawal=None).exclude(account__in=members)
    if tournament.status == Stage.OPEN:
        gone.delete()
    else:
        ids = gone.values_list("account", flat=True)
        stages.withdraw(tournament, dict.fromkeys(ids, Withdrawal.LEFT_CLUB))


def follow_all(club_id: str) -> None:
    """With no lock held. The pass would come to the same, but later."""
    unfinished = Tournament.objects.filter(club=club_id, ended_at=None)
    for tournament_id in unfinished.values_list("id", flat=True):
        with locked(tournament_id) as tournament:
            follow_club(tournament)
