"""A staff action is declared once, with `@staff_action`. The admin's buttons and pages follow from that."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Model

from games.models import AuditEntry
from games.staff.forms import ReasonForm

# What the audit log records besides the actions, with their labels.
SET_FACTOR, RESET_FACTOR = "second_factor", "reset_factor"
_OTHER_DEEDS = {SET_FACTOR: "Set up a second factor", RESET_FACTOR: "Reset the second factor"}

ACTIONS: dict[str, "StaffAction"] = {}


@dataclass(frozen=True, eq=False)
class StaffAction:
    """Call it with the member of staff, the subject's id, and the fields of its form."""

    run: Callable[..., Any]
    on: type[Model]
    # It is in the action's address and in the audit log, so it never changes.
    name: str
    label: str
    # None is for superusers alone.
    permission: str | None
    warning: str
    # Whether to show the button for this subject. `run` checks again, under its lock.
    offered: Callable[[Any], object] = bool
    form: type[ReasonForm] = ReasonForm
    # What the audit log shows in place of the entry's `detail`, if anything.
    describe: Callable[[AuditEntry], str | None] = lambda entry: None
    on_own_account: bool = True
    on_unreadable_game: bool = False
    # Whoever does it could then see a live game's fleets.
    shows_fleets: bool = False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.run(*args, **kwargs)


def staff_action(
    on: type[Model], name: str, label: str, **declared: Any
) -> Callable[[Callable[..., Any]], StaffAction]:
    """`declared` are the other fields of `StaffAction`. Buttons stand in the order of declaration."""

    def register(run: Callable[..., Any]) -> StaffAction:
        ACTIONS[name] = StaffAction(run, on, name, label, **declared)
        return ACTIONS[name]

    return register


def actions_on(model: type[Model]) -> list[StaffAction]:
    return [action for action in ACTIONS.values() if action.on is model]


def deeds() -> dict[str, str]:
    """The label of everything that the audit log records, by its name."""
    return {name: action.label for name, action in ACTIONS.items()} | _OTHER_DEEDS


def label_of(entry: AuditEntry) -> str:
    return deeds().get(entry.deed, entry.deed)


def detail_of(entry: AuditEntry) -> str:
    """For an entry from `audit_log`."""
    return (entry.deed in ACTIONS and ACTIONS[entry.deed].describe(entry)) or entry.detail
