"""Django's `createsuperuser`, with the rules for names and passwords that every other way in has."""

import os
from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from accounts.models import Account
from accounts.usernames import is_taken


class Command(createsuperuser.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        if options["username"] is None and not options["interactive"]:
            options["username"] = os.environ.get("DJANGO_SUPERUSER_USERNAME")
        if options["username"]:
            options["username"] = options["username"].strip()
        # Django checks only a password that is typed.
        if (
            not options["interactive"]
            and (password := os.environ.get("DJANGO_SUPERUSER_PASSWORD")) is not None
        ):
            try:
                validate_password(password, Account(username=options["username"]))
            except ValidationError as error:
                raise CommandError(f"DJANGO_SUPERUSER_PASSWORD: {' '.join(error.messages)}") from None
        super().handle(*args, **options)

    def _validate_username(self, username: str, *args: Any) -> Any:
        if is_taken(username):
            return "Error: That username is already taken."
        return super()._validate_username(username, *args)  # type: ignore[misc]

    def get_input_data(self, field: Any, message: str, default: str | None = None) -> Any:
        try:
            return field.clean(input(message).strip() or default or "", None)
        except ValidationError as error:
            self.stderr.write(f"Error: {'; '.join(error.messages)}")
            return None
