"""An example of each operation, for the schema."""

from core.api.examples import GAME_ID, Example


def examples() -> dict[str, Example]:
    matched = {"status": "matched", "ruleset": "classic", "game": GAME_ID, "last_game": GAME_ID}
    return {
        "join_queue": Example({"ruleset": "classic"}, matched),
        "get_ticket": Example(reply=matched),
        "leave_queue": Example(reply={"status": "idle", "ruleset": None, "game": None, "last_game": GAME_ID}),
    }
