"""Finding an account, and dealing with it."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse

from accounts import first_password
from accounts.models import Account
from games.models import FairPlay
from games.staff import names
from games.staff.actions import annulments
from games.staff.actions.adding import AwaitsPassword
from games.staff.actions.notes import notes_for
from games.staff.admin import filters
from games.staff.admin.base import DetailAdmin, staff_of
from games.staff.admin.games import game_row
from games.staff.authority import require_over_account
from games.staff.declaring import StaffAction
from games.staff.fair_play.measuring import unmeasured
from games.staff.fair_play.pairs import rivalries
from games.staff.queries import account_details, accounts_matching, listed_accounts, listed_games


class AccountAdmin(DetailAdmin):
    title = "Accounts"
    list_display = ["name", "kind", "standing", "joined"]
    list_filter = [filters.ByKind, filters.ByStanding, filters.ByDate]
    parameters = {"kind", "standing", "from", "to"}
    ordering = ["-created_at", "-id"]
    matching = staticmethod(accounts_matching)
    search_help_text = "Any part of a name, present or former, or an account's id."

    page_template = "admin/account.html"
    describe = staticmethod(str)
    authorise = staticmethod(require_over_account)

    def find(self, account_id: str) -> Account | None:
        return listed_accounts().filter(id=account_id).first()

    def details(self, account: Account) -> dict[str, Any]:
        shown = account_details(account)
        games = [game_row(game) for game in listed_games(shown["games"])]
        return {
            "account": shown,
            "former_names": names.former_names(shown["former_names"]),
            "standing": self.standing(account),
            "told": account.suspension.note if hasattr(account, "suspension") else "",
            "games": games,
            "evidence": FairPlay.objects.filter(account=account).first(),
            "unmeasured": unmeasured().filter(account=account).count(),
            "rivalries": rivalries(account.id),
        }

    def page(self, request: HttpRequest, subject: Any, details: dict[str, Any]) -> HttpResponse:
        return super().page(request, subject, details | {"notes": notes_for(staff_of(request), subject)})

    def done(self, request: HttpRequest, subject: Any, action: StaffAction, answer: Any) -> HttpResponse:
        if isinstance(answer, AwaitsPassword):
            return self._show_link(request, answer.account)
        if not isinstance(answer, annulments.Annulled):
            return super().done(request, subject, action, answer)
        messages.success(request, f"Games annulled: {answer.games}.")
        if answer.remaining:
            messages.warning(request, f"Still rated: {answer.remaining}. Annul again to go on.")
        if answer.own:
            messages.warning(request, f"Left for other staff, since you played in them: {answer.own}.")
        return self.back_to(subject)

    def _show_link(self, request: HttpRequest, account: Account) -> HttpResponse:
        another = reverse("admin:accounts_account_add_account")
        context = {
            "title": f"The password link for {account}",
            "advice": "Give it to its owner alone. It works once, for 7 days, and is not shown again.",
            "secret": first_password.link_for(account, names.site_url(request)),
            "buttons": {"Open the account": self.url_of("change", account), "Add another": another},
        }
        return TemplateResponse(request, "admin/shown_once.html", self.list_context(request) | context)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Account]:
        return listed_accounts().select_related("suspension")

    def name(self, account: Account) -> str:
        return str(account)

    def standing(self, account: Account) -> str:
        if account.deleted_at:
            return "deleted"
        if account.house:
            return "house bot" if account.is_active else "house bot, turned off"
        if account.suspended_at:
            until = hasattr(account, "suspension") and account.suspension.until
            end = f", until {names.moment(until)}" if until else ""
            return f"suspended since {names.moment(account.suspended_at)}{end}"
        return "superuser" if account.is_superuser else "staff" if account.is_staff else "active"

    @admin.display(description="joined (UTC)")
    def joined(self, account: Account) -> str:
        return names.moment(account.created_at)
