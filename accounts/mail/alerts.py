"""Telling an account's confirmed address of a change that its owner may not have made."""

from accounts.models import Email, Mail, Purpose
from core.addresses import address_key, current_address


def alert(account_id: str, purpose: Purpose) -> None:
    """Under the account's lock, and before any change to the address: it goes to the one there is now."""
    if to := Email.objects.filter(account=account_id).values_list("address", flat=True).first():
        asked_from = address_key(current_address.get())
        Mail.objects.create(purpose=purpose, account_id=account_id, to=to, asked_from=asked_from)
