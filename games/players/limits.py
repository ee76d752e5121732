from core.rate_limits import Limit

LIMITS = {
    "sign_ups": Limit(300, 3600, "sign-ups from one address"),
    "guests": Limit(600, 3600, "new guests from one address"),
}
