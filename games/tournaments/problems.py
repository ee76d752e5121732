from core.problems import Meaning

CODES = {
    "not_organiser": Meaning(403, "Only the tournament's organisers can do that."),
    "wrong_kind": Meaning(403, "This tournament is not for your kind of account."),
    "entry_refused": Meaning(403, "You cannot enter this tournament. Ask its organiser."),
    "staff_only": Meaning(403, "Only staff can do that."),
    "too_many_tournaments": Meaning(409, "You have too many tournaments. Finish or cancel one."),
    "tournament_full": Meaning(409, "Every place in this tournament is taken."),
    "too_few_entrants": Meaning(409, "A tournament needs two entrants to start. Wait for more."),
}
