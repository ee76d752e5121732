"""Known fleets, all in the top five rows, so that rows 6 to 10 are sure misses."""


def ships(*notations):
    return [dict(zip(("name", "start", "direction"), text.split(), strict=True)) for text in notations]


FLEETS = {
    "classic": ships(
        "carrier A1 across",
        "battleship A2 across",
        "cruiser A3 across",
        "submarine A4 across",
        "destroyer A5 across",
    ),
    "ten_ship": ships(
        "carrier A1 across",
        "battleship F1 across",
        "battleship A3 across",
        "submarine E3 across",
        "submarine H3 across",
        "submarine A5 across",
        "patrol_boat D5 across",
        "patrol_boat F5 across",
        "patrol_boat H5 across",
        "patrol_boat J5 across",
    ),
}
OCCUPIED = {
    "classic": "A1 B1 C1 D1 E1 A2 B2 C2 D2 A3 B3 C3 A4 B4 C4 A5 B5".split(),  # noqa: SIM905
    "ten_ship": "A1 B1 C1 D1 F1 G1 H1 A3 B3 C3 E3 F3 H3 I3 A5 B5 D5 F5 H5 J5".split(),  # noqa: SIM905
}
OPEN_WATER = [f"{column}{row}" for row in range(6, 11) for column in "ABCDEFGHIJ"]
