"""The one check of a password, for the API and the sign-in pages alike."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from accounts import suspensions
from accounts.models import Account, name_hash
from core.addresses import address_of
from core.problems import Problem, bad_field
from core.rate_limits import charge, clear_count

MAX_PASSWORD_LENGTH = 1024


def require_strong(password: str, username: str | None) -> None:
    """By Django's validators, as in the admin."""
    try:
        validate_password(password, Account(username=username))
    except ValidationError as weak:
        first = weak.error_list[0]
        raise bad_field("password", first.code or "invalid", first.messages[0]) from None


def check_password(username: str, password: str, address: str) -> Account:
    """Guesses are counted by name and address together, so that a stranger cannot lock the owner out.

    Each is counted before it is checked, so that sending many at once gains nothing.
    """
    guesser = (name_hash(username), address)
    charge("wrong_passwords", *guesser)
    charge("password_checks", address)
    account = Account.objects.signing_in_as(username)
    if account is None:
        make_password(password)  # An unknown name takes as long to refuse as a wrong password.
    if account is None or not account.check_password(password):
        raise Problem("invalid_credentials")
    clear_count("wrong_passwords", *guesser)
    return account


class PasswordBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> Account | None:
        if username is None or password is None:
            return None
        try:
            account = check_password(username, password, address_of(request) if request else "")
        except Problem as problem:
            if problem.code == "invalid_credentials":
                return None
            raise
        # Only someone who has given the right password is told.
        if account.suspended_at:
            raise suspensions.refusal(account.id)
        return account
