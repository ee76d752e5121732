"""Adding and confirming an address, and resetting a password. The mail itself is sent by a worker."""

from django.contrib.auth.hashers import make_password
from django.db import transaction

from accounts import first_password
from accounts.actions import lock_unchanged, replace_password, require_active, require_own
from accounts.mail.alerts import alert
from accounts.mail.links import Link, lock_for
from accounts.models import Account, Email, Mail, Preferences, Purpose
from accounts.passwords import check_password, require_strong
from core.addresses import address_key
from core.ids import new_id
from core.rate_limits import charge


def email_of(account_id: str) -> Email:
    return Email.objects.filter(account=account_id).first() or Email(account_id=account_id)


def set_address(account_id: str, email: str, password: str, address: str) -> Email:
    """It needs the password, since whoever has the address can replace that. The old one stays till then."""
    checked = _check_own_password(account_id, password, address)
    with transaction.atomic():
        lock_unchanged(checked)
        held = email_of(account_id)
        pending = None if email == held.address else email
        if pending != held.pending:
            held.pending, held.nonce, held.made_from = pending, new_id(), address_key(address)
            held.save()
        if pending:
            charge("new_addresses", account_id)
            charge("mail_requests", address)
            Mail.objects.create(
                purpose=Purpose.CONFIRM,
                account_id=account_id,
                nonce=held.nonce,
                asked_from=address_key(address),
            )
        return held


def remove_address(account_id: str, password: str, address: str) -> None:
    """It needs the password too, or a stolen token could take away the owner's way back in."""
    checked = _check_own_password(account_id, password, address)
    with transaction.atomic():
        lock_unchanged(checked)
        alert(account_id, Purpose.NO_ADDRESS)
        Email.objects.filter(account=account_id).delete()


def _check_own_password(account_id: str, password: str, address: str) -> Account:
    account = Account.objects.get(id=account_id)
    require_own(account)
    return check_password(account.username or "", password, address)


@transaction.atomic
def confirm_address(token: str) -> None:
    held = lock_for(Link.CONFIRM, token)
    alert(held.account_id, Purpose.NEW_ADDRESS)
    held.address, held.pending, held.nonce = held.pending, None, new_id()
    held.noticed_event = held.account.last_event
    held.save()


def ask_for_reset(typed: str, address: str) -> None:
    """The same work, whether or not anybody has that address or username."""
    charge("mail_requests", address)
    Mail.objects.create(purpose=Purpose.RESET, typed=typed, asked_from=address_key(address))


def reset_password(token: str, password: str, address: str) -> Account:
    """It signs the account out everywhere. A second factor stays."""
    charge("password_checks", address)
    hashed = make_password(password)
    with transaction.atomic():
        account = require_active(first_password.lock_for(token) or lock_for(Link.RESET, token).account)
        require_strong(password, account.username)
        replace_password(account, hashed)
        return account


@transaction.atomic
def unsubscribe(token: str) -> None:
    held = lock_for(Link.UNSUBSCRIBE, token)
    Preferences.objects.update_or_create({"mail_notices": False}, account=held.account)
