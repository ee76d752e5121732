"""A token's version, and the games that keep it. A seat's is written once, so that shots cost no more."""

from django.db import transaction

from accounts.models import Token
from core import sql
from core.problems import Problem
from games.models import Seat

_LABEL_SEAT = """
    UPDATE games_seat seat SET version = token.version FROM accounts_token token
    WHERE token.id = %s AND token.version IS NOT NULL
        AND seat.game_id = %s AND seat.account_id = token.account_id AND seat.version IS NULL
"""


def label_seat(game_id: str, token_id: str) -> None:
    sql.run(_LABEL_SEAT, [token_id, game_id])


@transaction.atomic
def set_version(token_id: str, version: str | None) -> Token:
    """A game that the old version began, and the new one will finish, counts for neither."""
    token = Token.objects.select_for_update(no_key=True).filter(id=token_id).first()
    if token is None:
        raise Problem("not_authenticated")
    if token.version != version:
        if token.version:
            Seat.objects.filter(account=token.account_id, live=True, version=token.version).update(version="")
        token.version = version
        token.save(update_fields=["version"])
    return token
