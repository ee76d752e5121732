"""What a suspended account is told, wherever it is refused."""

from accounts.models import Suspension
from core.problems import CODES, Problem


def refusal(account_id: str) -> Problem:
    told = Suspension.objects.filter(account=account_id).first() or Suspension()
    detail = CODES["suspended"].detail
    if told.until:
        detail = f"This account is suspended until {told.until:%Y-%m-%d %H:%M} UTC."
    return Problem(
        "suspended", f"{detail} The staff say: {told.note}" if told.note else detail, until=told.until
    )
