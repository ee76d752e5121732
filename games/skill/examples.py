"""An example of each operation, for the schema."""

from accounts.api import token_info
from accounts.models import Token
from core.api.examples import NOW, Example, page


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
    version = {
        "version": "1.1",
        "first_game_at": NOW,
        "last_game_at": NOW,
        "games": 20,
        "wins": 13,
        "losses": 7,
        "mean_shots": 45.2,
        "hit_rate": 0.36,
        "skill": {"shots": 46.1, "interval": [45.2, 47.0], "games": 20, "pending": 0},
        "change": {"previous": "1.0", "verdict": "better", "shots": -3.2, "interval": [-4.6, -1.8]},
    }
    token = Token(id="c5XfR1oLy8Kd", name="my bot", scopes=["play"], created_at=NOW, version="1.1")
    return {
        "get_player_skill": Example(reply=skill),
        "list_player_versions": Example(reply=page(version)),
        "set_token_version": Example({"version": token.version}, token_info(token, token.id)),
    }
