from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import Account
from core.subjects import modules_named
from games.staff.actions.tokens import USUAL_DAYS, TokenForm, make_token
from games.staff.tokens import grantable


class Command(BaseCommand):
    help = "Make a token for the staff API, and print it."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", help="the member of staff in whose name it acts")
        parser.add_argument("--name", default="command line", help="what the audit log calls it")
        parser.add_argument(
            "--days", type=int, default=USUAL_DAYS, help=f"how long it lasts; by default {USUAL_DAYS}"
        )
        parser.add_argument(
            "--permission",
            action="append",
            default=[],
            help="such as adjudicate_game; repeat it for more; by default all that its owner has",
        )

    def handle(
        self, *args: Any, username: str, name: str, days: int, permission: list[str], **options: Any
    ) -> None:
        modules_named("staff_actions")
        owner = Account.objects.named(username.strip())
        if owner is None:
            raise CommandError(f"There is no account called {username}.")
        held = {each.partition(".")[2]: each for each in grantable(owner)}
        if not held:
            raise CommandError(f"{owner} is suspended, or has no staff role. A superuser can give one.")
        asked = [each.rpartition(".")[2] for each in permission] or list(held)
        if lacking := [each for each in asked if each not in held]:
            raise CommandError(f"{owner} cannot give {lacking[0]}. Choose from: {', '.join(sorted(held))}.")
        given = {"name": name, "days": days, "permissions": [held[each] for each in asked]}
        form = TokenForm(owner, {**given, "reason": "By `staff-token`."})
        if not form.is_valid():
            raise CommandError(" ".join(f"--{field}: {errors[0]}" for field, errors in form.errors.items()))
        self.stdout.write(make_token(owner, None, **form.cleaned_data).secret)
