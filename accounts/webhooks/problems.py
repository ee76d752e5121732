from core.problems import Meaning

CODES = {
    "too_many_webhooks": Meaning(409, "You have too many webhooks. Delete one."),
}
