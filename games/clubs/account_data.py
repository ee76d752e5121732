from accounts.data_parts import Batches, Part, batches
from accounts.models import Account, Club, Enrolment
from games.clubs.actions.clubs import shut
from games.clubs.authority import lock_clubs
from games.clubs.presenters import present_clubs


def _clubs(account: Account) -> Batches:
    clubs = Club.objects.filter(memberships__account=account, memberships__removed_at=None)
    return (present_clubs(batch, account.id) for batch in batches(clubs))


DOWNLOAD: dict[str, Part] = {"club": _clubs}


def erase(account: Account) -> None:
    """A club that loses its last leader is closed. Staff can reopen it, with another."""
    led = lock_clubs(*account.memberships.filter(leader=True).values_list("club", flat=True))
    account.memberships.all().delete()
    Enrolment.objects.filter(account=account).delete()
    for club in led.values():
        if not club.memberships.filter(leader=True).exists():
            shut(club)
