from accounts.data_parts import Part
from accounts.models import Account
from games.models import Note

DOWNLOAD: dict[str, Part] = {}


def erase(account: Account) -> None:
    Note.objects.filter(account=account).delete()
