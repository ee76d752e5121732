from typing import Any

from django.contrib.auth.management.commands import changepassword

from accounts.models import Account
from games.staff.actions.accounts import take_back_by_command


class Command(changepassword.Command):
    help = "Set an account's password, and take the account back from whoever has it, as the admin does."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("username")
        parser.set_defaults(database="default")

    def handle(self, *args: Any, **options: Any) -> str:
        done = super().handle(*args, **options)
        take_back_by_command(Account.objects.get_by_natural_key(options["username"]).id)
        return f"{done}. Its tokens, webhooks, mail address and second factor are gone."
