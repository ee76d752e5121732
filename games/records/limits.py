from core.rate_limits import Limit

LIMITS = {
    "exports": Limit(30, 600, "exports of records to one address"),
}
