"""Django's `createsuperuser`, trimming the username as every other way in does."""

import os
from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.core.exceptions import ValidationError


class Command(createsuperuser.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        if options["username"] is None and not options["interactive"]:
            options["username"] = os.environ.get("DJANGO_SUPERUSER_USERNAME")
        if options["username"]:
            options["username"] = options["username"].strip()
        super().handle(*args, **options)

    def get_input_data(self, field: Any, message: str, default: str | None = None) -> Any:
        try:
            return field.clean(input(message).strip() or default or "", None)
        except ValidationError as error:
            self.stderr.write(f"Error: {'; '.join(error.messages)}")
            return None
