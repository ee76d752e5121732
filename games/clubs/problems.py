from core.problems import Meaning

CODES = {
    "not_leader": Meaning(403, "Only a leader of the club can do that."),
    "club_code_required": Meaning(403, "Joining this club needs its `code`. Ask a leader for it."),
    "not_managed": Meaning(
        403, "That account is its owner's. A leader manages only those that the club made."
    ),
    "last_leader": Meaning(409, "A club must have a leader. Appoint another first, or close the club."),
    "club_full": Meaning(409, "The club has no room for that many members."),
    "too_many_clubs": Meaning(409, "You are in too many clubs. Leave or close one."),
}
