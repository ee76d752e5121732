"""Reading reports, and closing them."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator

from accounts.models import Account
from games.models import Report
from games.staff import names
from games.staff.actions import reports as report_actions
from games.staff.admin import filters
from games.staff.admin.base import DetailAdmin, staff_of
from games.staff.authority import passes, require_over_report
from games.staff.queries import reports_for, reports_matching

OTHERS_SHOWN = 20


def may_close(staff: Account, report: Report) -> bool:
    """The answer is the same for every report on one player."""
    return passes(require_over_report, staff, report_actions.dismiss, report)


class ReportAdmin(DetailAdmin):
    title = "Reports"
    opens_on = "?status=open"
    list_display = ["made", "about", "reason", "summary", "reporter", "status"]
    list_filter = [filters.ByReportStatus, filters.ByComplaint, filters.ByDate]
    parameters = {"status", "reason", "from", "to"}
    ordering = ["-created_at", "-id"]
    matching = staticmethod(reports_matching)
    search_help_text = "The whole name of a player reported or of a reporter, or part of the text."

    page_template = "admin/report.html"
    describe = staticmethod(str)
    authorise = staticmethod(require_over_report)

    def subject_for(self, request: HttpRequest, report_id: str) -> Report | None:
        return self.get_queryset(request).filter(id=report_id).first()

    def details(self, report: Report) -> dict[str, Any]:
        others = Report.objects.filter(account=report.account_id).exclude(id=report.id)
        return {
            "report": report,
            "others": others.select_related("reporter").order_by("-created_at")[:OTHERS_SHOWN],
        }

    def page(self, request: HttpRequest, subject: Any, details: dict[str, Any]) -> HttpResponse:
        return super().page(request, subject, details | {"may_close": may_close(staff_of(request), subject)})

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return reports_for(staff_of(request))

    @admin.display(description="made (UTC)")
    def made(self, report: Report) -> str:
        return names.moment(report.created_at)

    def about(self, report: Report) -> str:
        return names.account_link(report.account)

    @admin.display(description="text")
    def summary(self, report: Report) -> str:
        return Truncator(report.text).chars(80)
