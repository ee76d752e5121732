from core.problems import Meaning

CODES = {
    "too_many_blocks": Meaning(409, "You have blocked too many players. Unblock one."),
    "too_many_follows": Meaning(409, "You follow too many players. Drop one."),
}
