from core.rate_limits import Limit

LIMITS = {
    "version_labels": Limit(60, 60, "changes of a token's version"),
    "version_lists": Limit(120, 60, "reads of a player's versions"),
}
