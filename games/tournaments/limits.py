from core.rate_limits import Limit

LIMITS = {
    "new_tournaments": Limit(60, 3600, "new tournaments of one account"),
    "tournament_changes": Limit(120, 60, "changes to tournaments by one organiser"),
    "tournament_pauses": Limit(12, 60, "pauses, rounds and finishes of tournaments by one organiser"),
    "tournament_entries": Limit(60, 60, "comings and goings in tournaments of one account"),
    "abandoned_games": Limit(60, 60, "tournament games that one account left or called off"),
    "abandoned_from_address": Limit(300, 60, "tournament games left or called off from one address"),
}
