from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import SiteSettings
from games.staff.actions.site import make_invite
from games.staff.forms import MAX_USES


class Command(BaseCommand):
    help = "Make an invite code, and print it. Its link is /#/sign-up?invite=CODE."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--uses", type=int, default=1, metavar="N", help="how many it admits; by default 1"
        )

    def handle(self, *args: Any, uses: int, **options: Any) -> None:
        if not 1 <= uses <= MAX_USES:
            raise CommandError(f"--uses must be from 1 to {MAX_USES:,}.")
        self.stdout.write(make_invite(None, SiteSettings.ID, "By `invite`.", uses).code)
