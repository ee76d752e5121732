from core.rate_limits import Limit

LIMITS = {
    "shuffles": Limit(300, 60, "new layouts of one player in one game"),
    "repeats": Limit(300, 60, "repeats of one player's move in one game"),
    "reconnections": Limit(300, 600, "streams opened by one player on one game"),
}
