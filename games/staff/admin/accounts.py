"""Finding an account, and dealing with it."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from accounts.models import Account, Kind
from games.models import Deed
from games.staff.actions import accounts as on_accounts
from games.staff.admin import filters, names
from games.staff.admin.details import Offer, SubjectAdmin
from games.staff.admin.forms import PasswordForm, RolesForm
from games.staff.admin.games import game_row
from games.staff.authority import require_over_account
from games.staff.queries import accounts_matching, dossier, listed_accounts, listed_games


class AccountAdmin(SubjectAdmin):
    title = "Accounts"
    list_display = ["name", "kind", "standing", "joined"]
    list_filter = [filters.ByKind, filters.ByStanding, filters.ByDate]
    parameters = {"kind", "standing", "from", "to"}
    ordering = ["-created_at", "-id"]
    matching = staticmethod(accounts_matching)
    search_help_text = "Any part of a name, or an account's id."

    page_template = "admin/account.html"
    describe = staticmethod(str)
    authorise = staticmethod(require_over_account)
    offers = {
        Deed.SUSPEND: Offer(
            on_accounts.suspend,
            lambda account: account.is_active,
            "The account loses its live games, leaves the leaderboards, and is shut out until restored.",
        ),
        Deed.RESTORE: Offer(
            on_accounts.restore,
            lambda account: account.suspended_at and not account.deleted_at,
            "Its tokens work again, and it returns to the leaderboards. The games that it lost stay lost.",
        ),
        Deed.REVOKE_TOKENS: Offer(
            on_accounts.revoke_tokens,
            lambda account: not account.deleted_at,
            "Every client and app is signed out, and its streams close. A guest can never get back in.",
        ),
        Deed.SET_PASSWORD: Offer(
            on_accounts.set_password,
            lambda account: account.username,
            "The old password stops working, and every token is revoked. Ask the owner to change it again.",
            PasswordForm,
        ),
        Deed.ANNUL_ALL: Offer(
            on_accounts.annul_all,
            lambda account: account.kind != Kind.GUEST,
            "Each rated game, won or lost, is annulled for both players. It cannot be undone. "
            "Suspend the account first if it is still playing.",
        ),
        Deed.SET_ROLES: Offer(
            on_accounts.set_roles,
            lambda account: account.username and not account.is_superuser,
            "An account with a role can sign in to this admin with its own password. With none, it cannot.",
            RolesForm,
        ),
    }

    def find(self, account_id: str) -> Account | None:
        return listed_accounts().filter(id=account_id).first()

    def details(self, account: Account) -> dict[str, Any]:
        shown = dossier(account)
        games = [game_row(game) for game in listed_games(shown["games"])]
        return {"account": shown, "standing": self.standing(account), "games": games}

    def done(self, request: HttpRequest, subject: Any, deed: Deed, answer: Any) -> HttpResponse:
        if not isinstance(answer, on_accounts.Annulled):
            return super().done(request, subject, deed, answer)
        messages.success(request, f"Games annulled: {answer.games}.")
        if answer.remaining:
            messages.warning(request, f"Still rated: {answer.remaining}. Annul again to go on.")
        if answer.own:
            messages.warning(request, f"Left for other staff, since you played in them: {answer.own}.")
        return self.back_to(subject)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Account]:
        return listed_accounts()

    def name(self, account: Account) -> str:
        return str(account)

    def standing(self, account: Account) -> str:
        if account.deleted_at:
            return "deleted"
        if account.suspended_at:
            return f"suspended since {names.moment(account.suspended_at)}"
        return "superuser" if account.is_superuser else "staff" if account.is_staff else "active"

    @admin.display(description="joined (UTC)")
    def joined(self, account: Account) -> str:
        return names.moment(account.created_at)
