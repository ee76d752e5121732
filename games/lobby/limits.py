from core.rate_limits import Limit

LIMITS = {
    "new_games": Limit(120, 60, "new games of one account"),
    "sample_layouts": Limit(300, 60, "sample layouts for one address"),
    "challenges": Limit(10, 600, "unanswered or declined challenges to one player"),
}
