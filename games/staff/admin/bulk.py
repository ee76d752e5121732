"""One action on many rows: one confirmation, and then a transaction and an audit entry for each row."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import OperationalError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from accounts.models import Account
from core import sql
from core.ids import new_id
from core.problems import Problem
from games.engine.state import Refused
from games.staff.declaring import StaffAction, for_staff
from games.staff.repeats import AlreadySent, once

if TYPE_CHECKING:
    from games.staff.admin.base import DetailAdmin

MOST_ROWS = 1000


class Row(NamedTuple):
    """`words` say what happens to it, or why nothing does."""

    id: str
    name: str
    url: str
    changes: bool
    words: str


def confirm(
    action: StaffAction, staff: Account, page: "DetailAdmin", request: HttpRequest, selected: QuerySet[Any]
) -> HttpResponse:
    """The confirmation names its rows, so one that comes to match the search meanwhile is left alone."""
    confirmed = "rows" in request.POST
    ids = (
        list(dict.fromkeys(request.POST["rows"].split()))
        if confirmed
        else [str(each) for each in selected.values_list("pk", flat=True)[: MOST_ROWS + 1]]
    )
    back = request.get_full_path()
    if len(ids) > MOST_ROWS:
        messages.error(request, f"Nothing was changed. Select at most {MOST_ROWS:,} rows at a time.")
        return redirect(back)
    form = action.form(None, request.POST if confirmed else None)
    context = page.list_context(request) | {"title": action.label, "action": action, "subject_url": back}
    if not form.is_valid():
        rows = [_foresee(action, staff, page, subject) for subject in _found(page, request, ids)]
        context |= {"form": form, "form_id": new_id(), "rows": sorted(rows, key=lambda row: row.changes)}
        context["changing"] = [row.id for row in rows if row.changes]
        status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
        return TemplateResponse(request, "admin/confirm_many.html", context, status=status)
    try:
        with once(request.POST.get("form_id", "")):
            subjects = _found(page, request, ids)
            rows = [_carry_out(action, staff, page, subject, form.cleaned_data) for subject in subjects]
    except AlreadySent:
        messages.info(request, f"{action.label}: this form had already been sent, and counts once.")
        return redirect(back)
    done, left = sum(row.changes for row in rows), [row for row in rows if not row.changes]
    messages.add_message(
        request,
        messages.SUCCESS if done else messages.WARNING,
        f"{action.label}: done for {done} of {len(ids)}.",
    )
    return (
        TemplateResponse(request, "admin/confirm_many.html", context | {"rows": left})
        if left
        else redirect(back)
    )


def _found(page: "DetailAdmin", request: HttpRequest, ids: Sequence[str]) -> list[Any]:
    return [*filter(None, (page.subject_for(request, each) for each in ids if each.isalnum()))]


def _row(page: "DetailAdmin", subject: Any, changes: bool, words: str) -> Row:
    return Row(str(subject.id), page.describe(subject), page.url_of("change", subject), changes, words)


def _foresee(action: StaffAction, staff: Account, page: "DetailAdmin", subject: Any) -> Row:
    try:
        page.authorise(staff, action, subject)
    except PermissionDenied as refusal:
        return _row(page, subject, False, str(refusal))
    if not action.offered(subject):
        return _row(page, subject, False, "It is so already, or this does not apply to it.")
    return _row(page, subject, True, action.effect_on(subject))


def _carry_out(action: StaffAction, staff: Account, page: "DetailAdmin", subject: Any, values: Any) -> Row:
    try:
        action(staff, str(subject.id), **values)
    except Refused as refusal:
        return _row(page, subject, False, for_staff(refusal))
    except (PermissionDenied, Problem) as refusal:
        return _row(page, subject, False, str(refusal))
    except OperationalError as error:
        if not sql.is_lock_timeout(error):
            raise
        return _row(page, subject, False, "It was busy. Try it again.")
    return _row(page, subject, True, "")
