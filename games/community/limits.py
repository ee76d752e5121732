from core.rate_limits import Limit

LIMITS = {
    "reports": Limit(20, 3600, "reports of one account"),
}
