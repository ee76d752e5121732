from core.rate_limits import Limit

LIMITS = {
    "new_addresses": Limit(5, 3600, "confirmation mails of one account", vital=True),
    "mail_requests": Limit(60, 3600, "mails asked for from one address", vital=True),
}
