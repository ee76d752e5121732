"""Downloading and deleting all that is held about an account. Each `account_data.py` has a part."""

from collections.abc import Iterator
from typing import Annotated, Any, TypedDict

from django.db import transaction

from accounts.actions import lock_active, mark_deleted, require_own
from accounts.data_parts import Part, single
from accounts.models import Account, Kind
from accounts.passwords import check_password
from core.problems import bad_field
from core.shapes import open_enum
from core.subjects import modules_named
from games.play.closed_accounts import end_games_of, take_out_of_play
from games.players.profiles import own_account

_SUBJECTS = modules_named("account_data")
PARTS: dict[str, Part] = {
    "account": single(own_account),
    **{kind: part for subject in _SUBJECTS for kind, part in subject.DOWNLOAD.items()},
}


class ExportLine(TypedDict):
    type: Annotated[str, open_enum(list(PARTS))]
    data: Annotated[dict[str, Any], "As the API shows one of that type elsewhere."]


def download(account_id: str) -> Iterator[list[ExportLine]]:
    """A batch at a time, with no query open in between."""
    account = Account.objects.get(id=account_id)
    for kind, part in PARTS.items():
        for items in part(account):
            yield [ExportLine(type=kind, data=item) for item in items]


def delete_account(account_id: str, password: str | None, address: str) -> None:
    account = Account.objects.get(id=account_id)
    if account.kind != Kind.GUEST:
        require_own(account)
        if password is None:
            raise bad_field("password", "required", "Give your password to delete your account.")
        check_password(account.username or "", password, address)
    with transaction.atomic():
        erase(lock_active(account_id))
    end_games_of(account_id)


def erase(account: Account) -> None:
    """Delete a locked account. Follow it with `end_games_of`, which does what needs the games' locks."""
    mark_deleted(account)
    take_out_of_play(account)
    for subject in _SUBJECTS:
        if hasattr(subject, "erase"):
            subject.erase(account)
