from core.rate_limits import Limit

LIMITS = {
    "season_tables": Limit(120, 60, "reads of a season's table"),
}
