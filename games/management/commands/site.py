from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import SignUps, Switch, Visitors
from accounts.site import current_site, present_site
from games.engine.state import Refused
from games.staff.actions.site import change_site
from games.staff.forms import SiteForm
from games.staff.queries import games_left


class Command(BaseCommand):
    help = "Change the site's settings, with no restart, and print them all."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--sign-ups", type=str.lower, choices=SignUps.values, help="who may sign up")
        parser.add_argument(
            "--guests", type=str.lower, choices=Switch.values, help="whether guests can be made"
        )
        parser.add_argument(
            "--visitors",
            type=str.lower,
            choices=Visitors.values,
            help="whether players and games are shown without signing in; auto: while anyone can join",
        )
        parser.add_argument("--announcement", metavar="TEXT", help='shown on every screen; "" removes it')
        parser.add_argument("--maintenance", type=str.lower, choices=Switch.values, help="on: no game starts")

    def handle(self, *args: Any, **options: Any) -> None:
        site = current_site()
        asked = {name: options[name] for name in present_site(site) if options[name] is not None}
        form = SiteForm.from_api(site, {**asked, "reason": "By `site`."})
        if not form.is_valid():
            raise CommandError(" ".join(f"--{name}: {errors[0]}" for name, errors in form.errors.items()))
        with suppress(Refused):  # Asking for what is already so is no error.
            change_site(None, site.id, **form.cleaned_data)
        site = current_site()
        for name, value in present_site(site).items():
            self.stdout.write(f"{name}: {value}".rstrip())
        if site.maintenance == Switch.ON:
            self.stdout.write(f"timed games left: {games_left().timed}")
