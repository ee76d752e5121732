"""A staff action is declared once, with `@staff_action`. Its pages and its route follow from that."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Model

from games.engine.state import Refused
from games.models import AuditEntry
from games.staff.forms import ReasonForm

# In place of a permission, for what every member of staff may do.
ANY_STAFF = "any staff"
# What the audit log records besides the actions, with their labels.
SET_FACTOR, RESET_FACTOR = "second_factor", "reset_factor"
_OTHER_DEEDS = {SET_FACTOR: "Set up a second factor", RESET_FACTOR: "Reset the second factor"}

ACTIONS: list["StaffAction"] = []


@dataclass(frozen=True, eq=False)
class StaffAction:
    """Call it with the member of staff, the subject's id, and the fields of its form.

    The API runs it inside a transaction, which a dry run rolls back. So whatever takes locks in another
    order, such as ending a locked account's games, goes in `transaction.on_commit`.
    """

    run: Callable[..., Any]
    on: type[Model]
    # It is in the action's addresses and in the audit log, so it never changes. Each model has its own names.
    name: str
    label: str
    # None is for superusers alone.
    permission: str | None
    warning: str
    # Whether to show the button for this subject. `run` checks again, under its lock.
    offered: Callable[[Any], object] = bool
    # Its fields are declared on the class, since the API's schema is read from there.
    form: type[ReasonForm] = ReasonForm
    # What it would do to this one subject, where `warning` is too general. It names nobody.
    effect: Callable[[Any], str] | None = None
    # What the audit log shows in place of the entry's `detail`, if anything.
    describe: Callable[[AuditEntry], str | None] = lambda entry: None
    # Its list offers it for many rows. The form is then given None for a subject.
    in_bulk: bool = False
    in_api: bool = True
    # It makes a new one, so its button is on the list, and it is given None for an id and for a subject.
    creates: bool = False
    # For an action that needs many transactions, and so cannot be rolled back: what a dry run calls instead.
    rehearse: Callable[..., Any] | None = None
    on_own_account: bool = True
    on_unreadable_game: bool = False
    # Whoever does it could then see a live game's fleets.
    shows_fleets: bool = False

    do_not_call_in_templates = True

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.run(*args, **kwargs)

    def effect_on(self, subject: Any) -> str:
        return self.effect(subject) if self.effect else self.warning


def staff_action(
    on: type[Model], name: str, label: str, **declared: Any
) -> Callable[[Callable[..., Any]], StaffAction]:
    """`declared` are the other fields of `StaffAction`. Buttons stand in the order of declaration."""

    def register(run: Callable[..., Any]) -> StaffAction:
        assert not any((each.on, each.name) == (on, name) for each in ACTIONS), f"{name} is declared twice"
        ACTIONS.append(StaffAction(run, on, name, label, **declared))
        return ACTIONS[-1]

    return register


def actions_on(model: type[Model], *, creating: bool = False) -> list[StaffAction]:
    return [action for action in ACTIONS if action.on is model and action.creates == creating]


def for_staff(refusal: Refused) -> str:
    """The engine's advice for an ended game is meant for its players."""
    return "This game has already ended." if refusal.code == "game_over" else refusal.detail


def deeds() -> list[str]:
    """The name of everything that the audit log records."""
    return sorted({*(action.name for action in ACTIONS), *_OTHER_DEEDS})


def _action_of(entry: AuditEntry) -> StaffAction | None:
    """Of those with its name, the one on what the entry is about. Any entry may name an account besides."""
    named = [action for action in ACTIONS if action.name == entry.deed]
    about = [action for action in named if getattr(entry, f"{action.on._meta.model_name}_id", None)]
    return min(about or named, key=lambda action: action.on._meta.model_name == "account", default=None)


def label_of(entry: AuditEntry) -> str:
    action = _action_of(entry)
    return action.label if action else _OTHER_DEEDS.get(entry.deed, entry.deed)


def detail_of(entry: AuditEntry) -> str:
    """For an entry from `audit_log`."""
    action = _action_of(entry)
    return (action and action.describe(entry)) or entry.detail
