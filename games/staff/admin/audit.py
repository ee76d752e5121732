"""The audit log. Each row shows its whole entry, so entries have no page."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from games.models import AuditEntry
from games.staff import names
from games.staff.admin import filters
from games.staff.admin.base import ListAdmin, staff_of
from games.staff.declaring import detail_of, label_of
from games.staff.queries import audit_log, entries_matching


class AuditAdmin(ListAdmin):
    title = "Audit log"
    list_display = ["when", "who", "what", "in_game", "to_account", "details", "reason"]
    list_display_links = None
    list_filter = [filters.ByAction, filters.ByEntryDate]
    parameters = {"action", "from", "to"}
    empty_value_display = ""
    matching = staticmethod(entries_matching)
    search_help_text = (
        "A game's id, anyone's whole name, present or former, a token's name, or part of a reason."
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        return audit_log().exclude(report__account=staff_of(request))

    @admin.display(description="when (UTC)")
    def when(self, entry: AuditEntry) -> str:
        return names.moment(entry.at)

    @admin.display(description="staff")
    def who(self, entry: AuditEntry) -> str:
        return format_html(
            "{}{}", names.account_link(entry.staff) if entry.staff else "", names.who_did(entry)
        )

    @admin.display(description="action")
    def what(self, entry: AuditEntry) -> str:
        return label_of(entry)

    @admin.display(description="about")
    def in_game(self, entry: AuditEntry) -> str | None:
        if entry.report_id:
            return names.link("games_report", entry.report_id, "a report")
        if entry.tournament:
            return names.link("games_tournament", entry.tournament.id, entry.tournament)
        return entry.game_id and names.game_link(entry.game_id)

    @admin.display(description="account")
    def to_account(self, entry: AuditEntry) -> str | None:
        account = entry.report.account if entry.report else entry.account
        return names.account_link(account) if account else entry.account_id

    @admin.display(description="detail")
    def details(self, entry: AuditEntry) -> str:
        return detail_of(entry)
