from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.core.management.base import CommandError

from accounts.models import Account
from games.engine.state import Refused
from games.staff.actions.accounts import require_password_holder, take_back_by_command


class Command(changepassword.Command):
    help = "Set an account's password, and take the account back from whoever has it, as the admin does."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("username")
        parser.set_defaults(database="default")

    def handle(self, *args: Any, **options: Any) -> str:
        try:
            if account := Account.objects.any_named(options["username"]):
                require_password_holder(account)
        except Refused as refusal:
            raise CommandError(refusal.detail) from None
        done = super().handle(*args, **options)
        take_back_by_command(Account.objects.get_by_natural_key(options["username"]).id)
        return f"{done}. Its tokens, webhooks, mail address and second factor are gone."
