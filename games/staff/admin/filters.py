"""The lists' filters. They are the only lookups that an address can ask for, here or in the staff API."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import Kind
from games.engine.rules import RULESET_NAMES
from games.engine.state import LIVE, Status
from games.models import Complaint, ReportStatus
from games.play.pausing import paused_games
from games.staff.declaring import deeds
from games.staff.queries import overdue


def _refuse(request: HttpRequest, why: str) -> IncorrectLookupParameters:
    messages.error(request, why)
    return IncorrectLookupParameters(why)


class OneOf(admin.SimpleListFilter):
    options: ClassVar[dict[str, Q]]

    @classmethod
    def known(cls) -> list[str]:
        return list(cls.options)

    @classmethod
    def narrow(cls, rows: QuerySet[Any], chosen: str) -> QuerySet[Any]:
        return rows.filter(cls.options[chosen])

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name.replace("_", " ").capitalize()) for name in self.known()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        chosen = self.value()
        if chosen and chosen not in self.known():
            raise _refuse(request, f"Choose a {self.title} from: {', '.join(self.known())}.")
        return self.narrow(queryset, chosen) if chosen else queryset


class ByStatus(OneOf):
    title = parameter_name = "status"
    options = {
        "live": Q(status__in=LIVE),
        **{status.value: Q(status=status.value) for status in Status},
        "paused": Q(id__in=paused_games()),
        "overdue": Q(),
    }

    @classmethod
    def narrow(cls, rows: QuerySet[Any], chosen: str) -> QuerySet[Any]:
        return overdue(rows, timezone.now()) if chosen == "overdue" else super().narrow(rows, chosen)


class ByReportStatus(OneOf):
    title = parameter_name = "status"
    options = {status: Q(status=status) for status in ReportStatus.values}


class ByComplaint(OneOf):
    title = parameter_name = "reason"
    options = {reason: Q(reason=reason) for reason in Complaint.values}


class ByRuleset(OneOf):
    title = parameter_name = "ruleset"
    options = {name: Q(ruleset=name) for name in RULESET_NAMES}


class ByRanked(OneOf):
    title = parameter_name = "ranked"
    options = {"yes": Q(ranked=True), "no": Q(ranked=False)}


class ByKind(OneOf):
    title = parameter_name = "kind"
    options = {kind: Q(kind=kind) for kind in Kind.values}


class ByStanding(OneOf):
    title = parameter_name = "standing"
    options = {
        "active": Q(suspended_at=None, deleted_at=None),
        "suspended": Q(suspended_at__isnull=False, deleted_at=None),
        "deleted": Q(deleted_at__isnull=False),
        "staff": Q(is_staff=True),
    }


class ByAction(OneOf):
    title = parameter_name = "action"

    @classmethod
    def known(cls) -> list[str]:
        return deeds()

    @classmethod
    def narrow(cls, rows: QuerySet[Any], chosen: str) -> QuerySet[Any]:
        return rows.filter(deed=chosen)


class ByDate(admin.ListFilter):
    """From the start of one day to the end of another, in UTC."""

    title = "date"
    template = "admin/date_filter.html"
    column = "created_at"
    bounds = {"from": ("gte", time.min), "to": ("lte", time.max)}

    def __init__(self, request: HttpRequest, params: dict[str, Any], model: Any, model_admin: Any) -> None:
        super().__init__(request, params, model, model_admin)
        self.days: dict[str, str] = {name: params.pop(name)[-1] for name in self.bounds if name in params}

    def has_output(self) -> bool:
        return True

    def expected_parameters(self) -> list[str | None]:
        return [*self.bounds]

    def choices(self, changelist: Any) -> Iterator[Any]:
        yield {"kept": {name: value for name, value in changelist.params.items() if name not in self.bounds}}

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        try:
            days = {name: date.fromisoformat(text) for name, text in self.days.items() if text}
        except ValueError:
            raise _refuse(request, "Give a date like 2026-01-31.") from None
        return self.narrow(queryset, days)

    @classmethod
    def narrow(cls, rows: QuerySet[Any], days: dict[str, date]) -> QuerySet[Any]:
        for name, (lookup, hour) in cls.bounds.items():
            if name in days:
                rows = rows.filter(**{f"{cls.column}__{lookup}": datetime.combine(days[name], hour, UTC)})
        return rows


class ByEntryDate(ByDate):
    column = "at"
