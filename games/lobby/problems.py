from core.problems import Meaning

CODES = {
    "not_invited": Meaning(403, "Only the account that was challenged can do that."),
    "challenge_refused": Meaning(403, "That player does not accept this challenge."),
    "table_full": Meaning(409, "Both seats are taken. Join another table."),
    "too_many_games": Meaning(409, "You have too many live games. Finish or leave one."),
    "idempotency_mismatch": Meaning(422, "That Idempotency-Key came with another request. Use a new key."),
}
