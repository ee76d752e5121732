"""Staff's notes on an account or a game. The audit log says that one was written, but not what it said."""

from typing import Any

from django.db.models import QuerySet

from accounts.models import Account
from core.sql import database_time
from games.engine.state import Refused
from games.models import Game, Note
from games.play.loading import LoadedGame
from games.staff.actions import accounts, games
from games.staff.authority import permitted
from games.staff.declaring import staff_action
from games.staff.forms import NoteForm, RemoveNoteForm
from games.staff.queries import notes_on

KEEP_NOTES = "games.keep_notes"
NOTES_SHOWN = 100

_WRITING: dict[str, Any] = {
    "permission": KEEP_NOTES,
    "warning": "Only staff see it, and not those whom it is about. It can be removed.",
    "form": NoteForm,
    "in_bulk": True,
    "on_own_account": False,
}
_REMOVING: dict[str, Any] = {
    "permission": KEEP_NOTES,
    "warning": "The note is gone for good.",
    "offered": lambda subject: notes_on(subject).exists(),
    "form": RemoveNoteForm,
    "on_own_account": False,
}


def notes_for(staff: Account, subject: Account | LoadedGame | Game) -> list[Note]:
    """Nobody reads the notes on themselves, nor on a game of their own unless they are a superuser."""
    match subject:
        case Account():
            own = subject == staff
        case LoadedGame():
            own = subject.seat_of(staff.id) is not None and not staff.is_superuser
        case _:
            own = staff.id in (subject.seat0_id, subject.seat1_id) and not staff.is_superuser
    return list(notes_on(subject)[:NOTES_SHOWN]) if permitted(staff, KEEP_NOTES) and not own else []


@staff_action(Account, "note", "Add a note", offered=lambda account: not account.deleted_at, **_WRITING)
def note_on_account(staff: Account, account_id: str, reason: str, text: str) -> None:
    with accounts.audited(staff, note_on_account, account_id, reason) as account:
        Note.objects.create(account=account, staff=staff, text=text, created_at=database_time())


@staff_action(Account, "remove_note", "Remove a note", **_REMOVING)
def remove_from_account(staff: Account, account_id: str, reason: str, note: int) -> None:
    with accounts.audited(staff, remove_from_account, account_id, reason) as account:
        _remove(notes_on(account).filter(id=note))


@staff_action(Game, "note", "Add a note", **_WRITING)
def note_on_game(staff: Account, game_id: str, reason: str, text: str) -> None:
    with games.audited(staff, note_on_game, game_id, reason) as game:
        Note.objects.create(game_id=game.id, staff=staff, text=text, created_at=game.now)


@staff_action(Game, "remove_note", "Remove a note", **_REMOVING)
def remove_from_game(staff: Account, game_id: str, reason: str, note: int) -> None:
    with games.audited(staff, remove_from_game, game_id, reason) as game:
        _remove(notes_on(game).filter(id=note))


def _remove(note: QuerySet[Note]) -> None:
    if not note.delete()[0]:
        raise Refused("wrong_phase", "That note has already been removed.")
