"""Closing reports."""

from functools import partial

from django.db import transaction

from accounts.models import Account
from core.sql import database_time
from games.community.actions import close_report
from games.engine.state import Refused
from games.models import AuditEntry, Report, ReportStatus, StaffAction
from games.staff.authority import require_over_report

OUTCOMES = {StaffAction.ACT_ON: ReportStatus.ACTED_ON, StaffAction.DISMISS: ReportStatus.DISMISSED}


@transaction.atomic
def _close(action: StaffAction, staff: Account, report_id: str, reason: str) -> None:
    report = Report.objects.select_for_update(no_key=True).get(id=report_id)
    require_over_report(staff, action, report)
    if report.closed_at:
        raise Refused("wrong_phase", "This report has already been closed.")
    close_report(report, OUTCOMES[action])
    AuditEntry.objects.create(at=database_time(), staff=staff, deed=action, report=report, reason=reason)


act_on = partial(_close, StaffAction.ACT_ON)
dismiss = partial(_close, StaffAction.DISMISS)
