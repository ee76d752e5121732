from core.problems import Meaning

CODES = {
    "link_expired": Meaning(410, "This link is incomplete, used or out of date. Ask for a new one."),
}
