"""An example of each operation, for the schema."""

from accounts.models import Delivery, Webhook
from accounts.webhooks.api import present_delivery, present_webhook
from core.api.examples import NOW, Example, page


def examples() -> dict[str, Example]:
    asked = {"url": "https://bot.invalid/hook", "events": ["your_turn"]}
    hook = Webhook(id="w8RbN3cXt6Ye", created_at=NOW, **asked)
    test = Delivery(id=1, webhook=hook, type="webhook_test", created_at=NOW, due_at=NOW)
    delivered = Delivery(id=2, webhook=hook, event=7, type="your_turn", created_at=NOW)
    delivered.attempts, delivered.delivered, delivered.response_status = 1, True, 204
    return {
        "create_webhook": Example(asked, {**present_webhook(hook), "secret": f"whsec_{'x' * 43}="}),
        "list_webhooks": Example(reply=page(present_webhook(hook))),
        "test_webhook": Example(reply=present_delivery(test)),
        "list_deliveries": Example(reply=page(present_delivery(delivered))),
        "delete_webhook": Example(),
    }
