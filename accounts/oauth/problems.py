from core.problems import Meaning

CODES = {
    "too_many_apps": Meaning(409, "You have too many apps. Delete one."),
}
