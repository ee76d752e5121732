from core.rate_limits import Limit

LIMITS = {
    "new_clubs": Limit(30, 3600, "new clubs of one account"),
    "club_results": Limit(120, 60, "reads of clubs' members, tables and games by one caller"),
}
