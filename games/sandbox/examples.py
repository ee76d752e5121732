from core.api.examples import GAME_ID, NOW, SECRET, Example, page
from games.play import examples as play
from games.sandbox.scenarios import waiting


def examples() -> dict[str, Example]:
    game = play.examples()["get_game"].reply
    pending = {"pending": [{"fault": "lost_reply", "times": 1}], "listening": 1}
    asked = {
        "number": 1,
        "at": NOW,
        "kind": "request",
        "request": None,
        "method": "GET",
        "path": "/api/v1/me",
    }
    return {
        "list_scenarios": Example(reply=page({"name": waiting.__name__, "description": waiting.__doc__})),
        "stage_game": Example(
            {"scenario": "waiting", "seed": 7},
            {"game": GAME_ID, "seed": 7, "tokens": [SECRET, SECRET], "fleets": [None, None]},
        ),
        "peek_at_game": Example(reply=game),
        "advance_game": Example({"seconds": 30}, game),
        "cause_fault": Example({"fault": "lost_reply"}, pending),
        "get_traffic": Example(reply={"entries": [asked], **pending}),
    }
