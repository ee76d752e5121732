"""The one page for the site's settings and invite codes."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from accounts.models import InviteCode, SiteSettings
from accounts.site import current_site, present_site, working_codes
from games.models import AuditEntry
from games.staff.admin.base import DetailAdmin
from games.staff.authority import require_permission
from games.staff.declaring import StaffAction, actions_on
from games.staff.queries import audit_log, games_left

CODES_SHOWN = 200


class SiteSettingsAdmin(DetailAdmin):
    title = "Site"
    api_path = "site"
    page_template = "admin/site.html"
    describe = staticmethod(lambda site: "The site")
    authorise = staticmethod(lambda staff, action, site: require_permission(staff, action))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return self.page_view(request, str(SiteSettings.ID))

    def find(self, site_id: str) -> SiteSettings:
        return current_site()

    def details(self, site: SiteSettings) -> dict[str, Any]:
        return {
            "chosen": site,
            "visitors": present_site(site)["visitors"],
            "left": games_left(),
            "codes": working_codes().order_by("-id")[:CODES_SHOWN],
        }

    def entries_about(self, subject: Any) -> QuerySet[AuditEntry]:
        return audit_log().filter(deed__in=[action.name for action in actions_on(SiteSettings)])

    def done(self, request: HttpRequest, subject: Any, action: StaffAction, answer: Any) -> HttpResponse:
        if not isinstance(answer, InviteCode):
            return super().done(request, subject, action, answer)
        messages.success(request, f"The new code is {answer.code}. Its link is below.")
        return self.back_to(subject)
