from core.rate_limits import Limit

LIMITS = {
    "webhook_changes": Limit(60, 600, "new webhooks and tests of one account"),
}
