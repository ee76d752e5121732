from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import Account
from games.staff.actions.accounts import reset_second_factor


class Command(BaseCommand):
    help = "Remove a member of staff's second factor and recovery codes, and sign them out of the admin."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        account = Account.objects.named(username.strip())
        if account is None:
            raise CommandError(f"There is no account named {username!r}.")
        if not reset_second_factor(account.id):
            raise CommandError(f"{account} has no second factor.")
        self.stdout.write(f"{account} can now set up a new second factor.")
