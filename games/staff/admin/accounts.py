"""Finding an account, and dealing with it."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from accounts.models import Account, Kind
from games.models import FairPlay, StaffAction
from games.staff.actions import accounts as account_actions
from games.staff.actions import annulments
from games.staff.admin import filters, names
from games.staff.admin.base import Button, DetailAdmin
from games.staff.admin.forms import PairForm, PasswordForm, RenameForm, RolesForm
from games.staff.admin.games import game_row
from games.staff.authority import require_over_account
from games.staff.fair_play.measuring import unmeasured
from games.staff.fair_play.pairs import rivalries
from games.staff.queries import account_details, accounts_matching, listed_accounts, listed_games, rated_games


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
    buttons = {
        StaffAction.SUSPEND: Button(
            account_actions.suspend,
            lambda account: account.is_active,
            "The account loses its live games, leaves the leaderboards, and is shut out until restored.",
        ),
        StaffAction.RESTORE: Button(
            account_actions.restore,
            lambda account: account.suspended_at and not account.deleted_at,
            "Its tokens work again, and it returns to the leaderboards. The games that it lost stay lost.",
        ),
        StaffAction.REVOKE_TOKENS: Button(
            account_actions.revoke_tokens,
            lambda account: not account.deleted_at,
            "Every client, app and page is signed out, and its streams close. A guest can never get back in.",
        ),
        StaffAction.SET_PASSWORD: Button(
            account_actions.set_password,
            lambda account: account.username,
            "This takes the account back from whoever has it. Its old password, tokens, webhooks, mail "
            "address and second factor go, and its OAuth apps are turned off. "
            "Ask the owner to change the password again.",
            PasswordForm,
        ),
        StaffAction.ANNUL_ALL: Button(
            annulments.annul_all,
            lambda account: rated_games(account.id).exists(),
            "Each rated game, won or lost, is annulled for both players. It cannot be undone. "
            "Suspend the account first if it is still playing.",
        ),
        StaffAction.ANNUL_PAIR: Button(
            annulments.annul_pair,
            lambda account: rivalries(account.id),
            "Each rated game between the two is annulled for both. Their other games stand.",
            PairForm,
        ),
        StaffAction.RENAME: Button(
            account_actions.rename,
            lambda account: account.username,
            "The new name shows everywhere, in old games too. The old one still signs its owner in.",
            RenameForm,
        ),
        StaffAction.MARK_AS_BOT: Button(
            account_actions.mark_as_bot,
            lambda account: account.username and account.kind == Kind.HUMAN,
            "It moves to the bots' leaderboards with its ratings, and the queue pairs it with bots alone.",
        ),
        StaffAction.MARK_AS_HUMAN: Button(
            account_actions.mark_as_human,
            account_actions.was_marked_as_bot,
            "It returns to people's leaderboards and queue, with the ratings that it has now.",
        ),
        StaffAction.DELETE: Button(
            account_actions.delete,
            lambda account: not account.deleted_at,
            "It forfeits its live games, and loses its name, password, tokens and apps. It cannot be undone.",
        ),
        StaffAction.SET_ROLES: Button(
            account_actions.set_roles,
            lambda account: account.username and not account.is_superuser,
            "An account with a role can sign in to this admin with its own password. With none, it cannot.",
            RolesForm,
        ),
    }

    def find(self, account_id: str) -> Account | None:
        return listed_accounts().filter(id=account_id).first()

    def details(self, account: Account) -> dict[str, Any]:
        shown = account_details(account)
        games = [game_row(game) for game in listed_games(shown["games"])]
        return {
            "account": shown,
            "former_names": names.former_names(shown["former_names"]),
            "standing": self.standing(account),
            "games": games,
            "evidence": FairPlay.objects.filter(account=account).first(),
            "unmeasured": unmeasured().filter(account=account).count(),
            "rivalries": rivalries(account.id),
        }

    def done(self, request: HttpRequest, subject: Any, action: StaffAction, answer: Any) -> HttpResponse:
        if not isinstance(answer, annulments.Annulled):
            return super().done(request, subject, action, answer)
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
        if account.house:
            return "house bot" if account.is_active else "house bot, turned off"
        if account.suspended_at:
            return f"suspended since {names.moment(account.suspended_at)}"
        return "superuser" if account.is_superuser else "staff" if account.is_staff else "active"

    @admin.display(description="joined (UTC)")
    def joined(self, account: Account) -> str:
        return names.moment(account.created_at)
