"""There is nothing to erase: a webhook goes with the token that made it."""

from accounts.data_parts import Part, each_row
from accounts.models import Delivery, Webhook
from accounts.webhooks.actions import NOT_FOR_STAFF
from accounts.webhooks.api import present_delivery, present_webhook

DOWNLOAD: dict[str, Part] = {
    "webhook": each_row(
        lambda account: Webhook.objects.filter(NOT_FOR_STAFF, account=account), present_webhook
    ),
    "delivery": each_row(
        lambda account: Delivery.objects.filter(
            webhook__account=account, webhook__token__staff_permissions__isnull=True
        ),
        lambda delivery: {**present_delivery(delivery), "webhook": delivery.webhook_id},
    ),
}
