"""The accounts that stand out."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.models import Kind
from games.models import FairPlay
from games.staff import names
from games.staff.admin.base import ListAdmin, staff_of
from games.staff.fair_play.measuring import standing_out


class FairPlayAdmin(ListAdmin):
    title = "Accounts that stand out"
    section = "Fair play"
    list_display = ["who", "signs", "games", "hits", "best_squares"]
    list_display_links = None
    parameters = set()
    matching = staticmethod(lambda listed, text: listed.filter(account__username__icontains=text))
    search_help_text = "Any part of a name. This is evidence, not proof: open an account to weigh it."

    def get_queryset(self, request: HttpRequest) -> QuerySet[FairPlay]:
        return standing_out().exclude(account=staff_of(request))

    @admin.display(description="account")
    def who(self, row: FairPlay) -> str:
        return names.account_link(row.account)

    def signs(self, row: FairPlay) -> str:
        shown = {
            "hits beyond chance": row.knows_the_fleet,
            "plays like a program": row.plays_like_a_program and row.account.kind == Kind.HUMAN,
            "trades wins": row.trades_wins,
        }
        return ", ".join(sign for sign in shown if shown[sign])

    @admin.display(description="hits beyond chance")
    def hits(self, row: FairPlay) -> str:
        return f"{row.extra_hits:+.0f} (score {row.hits_score:.1f})"

    @admin.display(description="agreement")
    def best_squares(self, row: FairPlay) -> str:
        return "" if row.agreement is None else f"{row.agreement:.0%}"
