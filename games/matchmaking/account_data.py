from django.utils import timezone

from accounts.data_parts import Part, single
from accounts.models import Account
from games.matchmaking.queries import present_ticket, ticket_of
from games.models import Ticket

DOWNLOAD: dict[str, Part] = {
    "ticket": single(lambda account: present_ticket(ticket_of(account.id), timezone.now()))
}


def erase(account: Account) -> None:
    Ticket.objects.filter(account=account).delete()
