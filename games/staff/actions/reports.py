"""Closing reports."""

from django.db import transaction

from accounts.models import Account
from core.sql import database_time
from games.community.actions import close_report
from games.engine.state import Refused
from games.models import AuditEntry, Report, ReportStatus
from games.staff.authority import require_over_report
from games.staff.declaring import StaffAction, staff_action

CLOSE_REPORT = "games.close_report"


@transaction.atomic
def _close(staff: Account, action: StaffAction, report_id: str, reason: str, outcome: ReportStatus) -> None:
    report = Report.objects.select_for_update(no_key=True).get(id=report_id)
    require_over_report(staff, action, report)
    if report.closed_at:
        raise Refused("wrong_phase", "This report has already been closed.")
    close_report(report, outcome)
    AuditEntry.objects.create(at=database_time(), staff=staff, deed=action.name, report=report, reason=reason)


@staff_action(
    Report,
    "act_on",
    "Close as acted on",
    permission=CLOSE_REPORT,
    warning="The reporter is told that you acted, but not how. This does nothing to the player reported.",
    offered=lambda report: not report.closed_at,
    in_bulk=True,
)
def act_on(staff: Account, report_id: str, reason: str) -> None:
    _close(staff, act_on, report_id, reason, ReportStatus.ACTED_ON)


@staff_action(
    Report,
    "dismiss",
    "Dismiss the report",
    permission=CLOSE_REPORT,
    warning="The reporter is told that it was dismissed.",
    offered=lambda report: not report.closed_at,
    in_bulk=True,
)
def dismiss(staff: Account, report_id: str, reason: str) -> None:
    _close(staff, dismiss, report_id, reason, ReportStatus.DISMISSED)
