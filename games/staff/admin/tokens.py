"""Your own staff tokens. A superuser sees everyone's."""

from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.http import urlencode

from accounts.models import Token, Webhook
from accounts.webhooks.api import present_webhook
from games.models import AuditEntry
from games.staff import names
from games.staff.actions.tokens import NewToken, require_over_token
from games.staff.admin.base import DetailAdmin, staff_of
from games.staff.admin.second_factor import is_verified
from games.staff.declaring import StaffAction
from games.staff.queries import accounts_called, audit_log
from games.staff.tokens import staff_tokens


def _matching(tokens: QuerySet[Token], text: str) -> QuerySet[Token]:
    return tokens.filter(Q(name__icontains=text) | Q(id=text) | Q(account__in=accounts_called(text)))


class TokenAdmin(DetailAdmin):
    title = "Staff tokens"
    section = "Tokens"
    list_display = ["name", "account", "expires"]
    parameters = set()
    ordering = ["-created_at", "-id"]
    matching = staticmethod(_matching)
    search_help_text = "Any part of its name, its id, or its owner's whole name."

    page_template = "admin/token.html"
    describe = staticmethod(lambda token: f"{token.name} ({token.id})")
    authorise = staticmethod(require_over_token)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff and bool(request.user.get_all_permissions())

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        staff, working = staff_of(request), staff_tokens().filter(expires_at__gt=Now())
        return working if staff.is_superuser else working.filter(account=staff)

    def subject_for(self, request: HttpRequest, token_id: str) -> Token | None:
        return self.get_queryset(request).filter(id=token_id).first()

    def details(self, token: Token) -> dict[str, Any]:
        hooks = Webhook.objects.filter(token=token)
        # The rest of an address may be a secret.
        shown = [{**present_webhook(hook), "url": urlsplit(hook.url).hostname} for hook in hooks]
        return {"token": token, "webhooks": shown}

    def entries_about(self, token: Token) -> QuerySet[AuditEntry]:
        return audit_log().filter(staff=token.account_id, token_id=token.id)

    def create_view(self, request: HttpRequest, action: StaffAction, subject: Any = None) -> HttpResponse:
        """Even where the admin asks for no second factor, so that a password alone never gives a token."""
        if self.has_view_permission(request) and not is_verified(request):
            messages.warning(
                request, "A staff token needs a second factor. Set one up, and you are led back."
            )
            return redirect(f"{reverse('admin:second_factor')}?{urlencode({'next': request.path})}")
        return super().create_view(request, action, staff_of(request))

    def done(self, request: HttpRequest, subject: Any, action: StaffAction, answer: Any) -> HttpResponse:
        if not isinstance(answer, NewToken):
            messages.success(request, f"{action.label}: done.")
            return redirect(self.list_url())
        context = {
            "title": f"The staff token “{answer.token.name}”",
            "advice": "Copy it now, since it is not shown again. Send it to /api/v1/staff as a bearer token.",
            "secret": answer.secret,
            "buttons": {"Your tokens": self.list_url(), "The manual": "/docs/running/staff-api.md"},
        }
        return TemplateResponse(request, "admin/shown_once.html", self.list_context(request) | context)

    @admin.display(description="expires (UTC)")
    def expires(self, token: Token) -> str | None:
        return names.moment(token.expires_at) if token.expires_at else None
