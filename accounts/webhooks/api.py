"""An account's webhooks, and what became of their deliveries."""

from datetime import datetime
from typing import Annotated, TypedDict

from django.conf import settings
from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import Delivery, Webhook
from accounts.notifications import ACCOUNT_EVENTS
from accounts.webhooks import actions
from accounts.webhooks.delivery import message_id
from accounts.webhooks.guard import Forbidden, check_url
from core.api.callers import Scope
from core.api.inputs import Choice, Input, Text
from core.api.paging import PageQuery, ShortListQuery, page, read_cursor, short_list
from core.api.replies import no_content, reply
from core.api.routes import Operation, Route
from core.shapes import PageOf, closed_enum

MAX_URL_LENGTH = 2000


class EventType(Text):
    """The types are declared beside their subjects, so they are not all known when this is imported."""

    def to_internal_value(self, data: object) -> str:
        return Choice(ACCOUNT_EVENTS.types()).to_internal_value(data)


class WebhookInput(Input):
    url = Text(max_length=MAX_URL_LENGTH, help_text="A public `https` address.")
    events = serializers.ListField(
        child=EventType(),
        required=False,
        allow_null=True,
        allow_empty=False,
        max_length=50,
        help_text="Types of the account's events, like `your_turn`. By default, all.",
    )

    def validate_url(self, url: str) -> str:
        try:
            return check_url(url, settings.WEBHOOK_NETWORKS)
        except Forbidden as refusal:
            raise serializers.ValidationError(str(refusal), "unsafe_url") from None


class WebhookJson(TypedDict):
    id: str
    url: str
    events: Annotated[list[str] | None, "Null for all."]
    active: Annotated[bool, "False once it has been turned off. A test that arrives turns it on again."]
    disabled_reason: str | None
    failing_since: Annotated[datetime | None, "Null unless its last call failed."]
    created_at: datetime


class NewWebhook(WebhookJson):
    secret: Annotated[str, "For checking signatures. It is shown only this once."]


class DeliveryJson(TypedDict):
    id: Annotated[str, "As in the header `webhook-id`."]
    type: str
    event: Annotated[int | None, "Its `id` in the account's log. Null for a test."]
    status: Annotated[str, closed_enum(["pending", "delivered", "failed"])]
    attempts: int
    response_status: Annotated[int | None, "Of the last attempt, if it was answered."]
    error: Annotated[str | None, "Why the last attempt failed."]
    created_at: datetime
    next_attempt_at: datetime | None


def present_webhook(hook: Webhook) -> WebhookJson:
    return {
        "id": hook.id,
        "url": hook.url,
        "events": hook.events,
        "active": hook.disabled_reason is None,
        "disabled_reason": hook.disabled_reason,
        "failing_since": hook.failing_since,
        "created_at": hook.created_at,
    }


def present_delivery(delivery: Delivery) -> DeliveryJson:
    return {
        "id": message_id(delivery),
        "type": delivery.type,
        "event": delivery.event,
        "status": "pending" if delivery.due_at else "delivered" if delivery.delivered else "failed",
        "attempts": delivery.attempts,
        "response_status": delivery.response_status,
        "error": delivery.error,
        "created_at": delivery.created_at,
        "next_attempt_at": delivery.due_at,
    }


class WebhookRoute(Route):
    tag = "Webhooks"


class Webhooks(WebhookRoute):
    @Operation(
        "create_webhook",
        Scope.PLAY,
        {201: NewWebhook},
        body=WebhookInput,
        errors=["account_required", "too_many_webhooks"],
    )
    def post(self, request: Request) -> HttpResponse:
        """Have your account's events POSTed to an address.

        Each is sent at least once, as the same JSON as in the log, and signed as Standard Webhooks
        specifies. The webhook lasts as long as the token that makes it.
        """
        hook = actions.add(self.me, **self.body)
        return reply(NewWebhook(**present_webhook(hook), secret=hook.secret), 201)

    @Operation("list_webhooks", Scope.READ, {200: PageOf(WebhookJson)}, query=ShortListQuery)
    def get(self, request: Request) -> HttpResponse:
        """List this token's webhooks, newest first.

        With the `account` scope too, it lists all of the account's.
        """
        hooks = actions.webhooks_of(self.me).order_by("-created_at")
        return short_list(request, self.query, [present_webhook(hook) for hook in hooks])


class OneWebhook(WebhookRoute):
    @Operation("delete_webhook", Scope.PLAY, {204: None})
    def delete(self, request: Request, webhook_id: str) -> HttpResponse:
        """Delete a webhook, with the deliveries that it has waiting."""
        actions.one_of(self.me, webhook_id).delete()
        return no_content()


class WebhookTests(WebhookRoute):
    @Operation("test_webhook", Scope.PLAY, {202: DeliveryJson})
    def post(self, request: Request, webhook_id: str) -> HttpResponse:
        """Send a webhook an event of the type `webhook_test`, once."""
        return reply(present_delivery(actions.send_test(actions.one_of(self.me, webhook_id))), 202)


class Deliveries(WebhookRoute):
    @Operation("list_deliveries", Scope.READ, {200: PageOf(DeliveryJson)}, query=PageQuery)
    def get(self, request: Request, webhook_id: str) -> HttpResponse:
        """List a webhook's deliveries of the last 7 days, newest first."""
        rows = actions.one_of(self.me, webhook_id).deliveries.order_by("-id")
        if place := read_cursor(self.query, serializers.IntegerField()):
            rows = rows.filter(id__lt=place[0])
        return page(
            request, self.query, rows, lambda found: [*map(present_delivery, found)], lambda row: [row.id]
        )
