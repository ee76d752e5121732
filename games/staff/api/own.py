"""The token itself, and its webhooks."""

from datetime import datetime
from typing import Annotated

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.webhooks import actions
from accounts.webhooks import api as webhooks
from core.api.inputs import Choice
from core.api.paging import PageQuery, ShortListQuery
from core.api.replies import reply
from core.shapes import PageOf
from games.staff.api.base import StaffRoute, staff_operation
from games.staff.api.presenters import Someone, TokenName, someone
from games.staff.authority import permitted, require, to_view
from games.staff.notices import ABOUT


class OwnTokenJson(TokenName):
    owner: Someone
    permissions: Annotated[list[str], "Those that it has, and its owner still has."]
    expires_at: datetime | None


class OwnToken(StaffRoute):
    tag = "Token"

    @staff_operation("get_token", {200: OwnTokenJson})
    def get(self, request: Request) -> HttpResponse:
        """Read this token's name, permissions and expiry."""
        token = self.token
        held = [
            each.partition(".")[2] for each in token.staff_permissions or () if permitted(self.staff, each)
        ]
        return reply(
            OwnTokenJson(
                id=token.id,
                name=token.name,
                owner=someone(self.staff),
                permissions=sorted(held),
                expires_at=token.expires_at,
            )
        )


class StaffWebhookInput(webhooks.WebhookInput):
    events = serializers.ListField(
        child=Choice(list(ABOUT), grows=True),
        required=False,
        allow_null=True,
        allow_empty=False,
        max_length=50,
        help_text="By default, all that the token may see.",
    )


class Webhooks(StaffRoute, webhooks.Webhooks):
    @staff_operation(
        "create_webhook", {201: webhooks.NewWebhook}, "too_many_webhooks", body=StaffWebhookInput
    )
    def post(self, request: Request) -> HttpResponse:
        """Have new reports, fair play listings and overdue games POSTed to an address.

        They are signed and retried as a player's are. The webhook lasts as long as this token.
        """
        allowed = [kind for kind, model in ABOUT.items() if permitted(self.staff, to_view(model))]
        events = self.body.get("events") or allowed or list(ABOUT)
        for kind in events:
            require(self.staff, to_view(ABOUT[kind]))
        hook = actions.add(self.me, self.body["url"], events)
        return reply(webhooks.NewWebhook(**webhooks.present_webhook(hook), secret=hook.secret), 201)

    @staff_operation("list_webhooks", {200: PageOf(webhooks.WebhookJson)}, query=ShortListQuery)
    def get(self, request: Request) -> HttpResponse:
        """List this token's webhooks, newest first."""
        return super().get(request)


class OneWebhook(StaffRoute, webhooks.OneWebhook):
    @staff_operation("delete_webhook", {204: None})
    def delete(self, request: Request, webhook_id: str) -> HttpResponse:
        """Delete a webhook, with the deliveries that it has waiting."""
        return super().delete(request, webhook_id)


class WebhookTests(StaffRoute, webhooks.WebhookTests):
    @staff_operation("test_webhook", {202: webhooks.DeliveryJson})
    def post(self, request: Request, webhook_id: str) -> HttpResponse:
        """Send a webhook an event of the type `webhook_test`, once."""
        return super().post(request, webhook_id)


class Deliveries(StaffRoute, webhooks.Deliveries):
    @staff_operation("list_deliveries", {200: PageOf(webhooks.DeliveryJson)}, query=PageQuery)
    def get(self, request: Request, webhook_id: str) -> HttpResponse:
        """List a webhook's deliveries of the last 7 days, newest first."""
        return super().get(request, webhook_id)
