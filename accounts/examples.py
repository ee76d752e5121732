"""An example of each operation, for the schema."""

from accounts.api import token_info
from accounts.models import Token
from core.api.callers import Scope
from core.api.examples import GAME_ID, LOGIN, MARY, NOW, SECRET, Example, page


def examples() -> dict[str, Example]:
    token = Token(id="c5XfR1oLy8Kd", name="my bot", scopes=[Scope.PLAY.value], created_at=NOW)
    challenge = {"id": 1, "type": "challenged", "at": NOW, "game": GAME_ID, "by": MARY.username}
    return {
        "create_token": Example(
            {**LOGIN, "name": token.name, "scopes": token.scopes}, {**token_info(token), "token": SECRET}
        ),
        "list_tokens": Example(reply=page(token_info(token, token.id))),
        "revoke_token": Example(),
        "change_password": Example(
            {"current_password": LOGIN["password"], "password": "a longer passphrase"}
        ),
        "get_my_events": Example(reply={"events": [challenge], "last_event": 1}),
    }
