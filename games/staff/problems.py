from core.problems import Meaning

CODES = {
    "not_permitted": Meaning(403, "This staff token, or its owner, may not do that."),
}
