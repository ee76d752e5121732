"""An example of each operation, for the schema."""

from core.api.examples import Example


def examples() -> dict[str, Example]:
    shots = {"shots": 49.3, "interval": [47.2, 51.4]}
    skill = {
        "ruleset": "classic",
        **shots,
        "level": "normal",
        "games": 5,
        "pending": 0,
        "searching": {"shots": 30.1, "interval": [28.2, 32.0], "level": "normal"},
        "finishing": {"shots": 19.2, "interval": [17.9, 20.5], "level": "hard"},
        "over_time": [{**shots, "games": 5, "until": "2026-01-31T18:30:00.000Z"}],
    }
    return {"get_player_skill": Example(reply=skill)}
