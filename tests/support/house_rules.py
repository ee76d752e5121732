"""House rules for tests and benchmarks, as the API takes them."""

from core.api.inputs import read
from core.problems import Problem
from games.play.api.rules import ChoiceOfRules, chosen_ruleset


def table(columns, rows, *lengths, **more):
    ships = [{"length": length} for length in lengths]
    return {"board": {"columns": columns, "rows": rows}, "ships": ships, **more}


GERMAN = table(10, 10, 5, 4, 4, 3, 3, 3, 2, 2, 2, 2, touching=False)
# From the smallest board to the largest.
VARIETY = {
    "5 by 5": table(5, 5, 3, 2, 2),
    "small": table(7, 7, 4, 3, 2),
    "5 by 12, one ship too long to lie across": table(5, 12, 8, 4, 3, 1),
    "boxed game": {"hits_name_ship": True},
    "salvo": {"shots": "afloat", "together": True},
    "French": table(10, 10, 4, 3, 3, 2, 2, 2, 1, 1, 1, 1, touching=False, shots=3),
    "German": GERMAN,
    "Italian": {"touching": False},
    "20 by 12": table(20, 12, 7, 6, 5, 4, 4, 3, 3, 2),
    "20 by 20, twenty ships, salvos": table(
        20, 20, *range(1, 11), *range(1, 11), shots="afloat", together=True
    ),
    "20 by 20, twenty ships of 10, salvos": table(20, 20, *[10] * 20, shots="afloat", together=True),
    "20 by 20, twenty ships apart": table(20, 20, *[6, 5, 4, 3, 2] * 4, touching=False),
}


def ruleset_for(rules, ruleset="classic"):
    return chosen_ruleset(read(ChoiceOfRules, {"ruleset": ruleset, "rules": rules}))


def random_rules(rng, largest=20):
    """Any that can be played, many of them on a crowded board."""
    while True:
        columns, rows = (rng.randint(5, largest) for _ in range(2))
        longest = rng.randint(1, 10)
        ships = [
            {"length": rng.randint(1, longest), "count": rng.choice([1, 1, 1, 2, 3])}
            | ({"name": f"Barque {number}"} if rng.random() < 0.3 else {})
            for number in range(rng.randint(1, 10))
        ]
        flags = {name: rng.random() < 0.5 for name in ("touching", "together", "hits_name_ship")}
        shots = rng.choice([1, 1, 2, 3, 5, "afloat", "afloat"])
        rules = {"board": {"columns": columns, "rows": rows}, "ships": ships, "shots": shots, **flags}
        try:
            ruleset_for(rules)
        except Problem:
            continue
        return rules
