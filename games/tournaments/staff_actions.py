"""Staff's actions on one tournament. Each does what its organiser could, with an audit entry."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied

from accounts.models import Account
from core.api.inputs import read
from core.problems import Problem
from core.sql import database_time
from games.engine.state import Refused
from games.models import AuditEntry, Entrant, Stage, Tournament
from games.models.tournaments import Role, Void
from games.staff.authority import require_permission
from games.staff.declaring import StaffAction, staff_action
from games.tournaments import staff_forms as forms
from games.tournaments.actions import entries, matches, organisers, running, settings
from games.tournaments.actions.settings import MAKE_RATED, TournamentRequest, why_not_rated
from games.tournaments.api.settings import TournamentChangesInput, revised
from games.tournaments.authority import MANAGE_TOURNAMENTS, awaits_next_round, can_be_reopened
from games.tournaments.history import Actor
from games.tournaments.queries import IN_THE_FIELD
from games.tournaments.store import is_arena, locked

# From a tournament's id, the actor and the form's fields, to whether anything changed.
Correction = Callable[..., bool]


def require_over_tournament(staff: Account, action: StaffAction, tournament: Tournament) -> None:
    require_permission(staff, action)
    if not staff.is_superuser and tournament.entrants.filter(IN_THE_FIELD, account=staff).exists():
        raise PermissionDenied("You play in this tournament. Ask another member of staff.")


def _declare(name: str, label: str, correct: Correction, **declared: Any) -> StaffAction:
    def describe(entry: AuditEntry) -> str | None:
        return str(entry.account) if entry.account else None

    declared["describe"] = describe

    @staff_action(Tournament, name, label, permission=MANAGE_TOURNAMENTS, in_api=False, **declared)
    def action(staff: Account, tournament_id: str, reason: str, **fields: Any) -> None:
        with locked(tournament_id) as tournament:
            require_over_tournament(staff, action, tournament)
            try:
                changed = correct(tournament_id, Actor(staff.id, Role.STAFF), **fields)
            except Problem as refusal:
                raise Refused("wrong_phase", refusal.detail) from None
            if not changed:
                raise Refused("wrong_phase", "It is so already.")
            about = fields["entrant"].account if "entrant" in fields else fields.get("account")
            AuditEntry.objects.create(
                at=database_time(),
                staff=staff,
                deed=name,
                tournament=tournament,
                account=about,
                reason=reason,
            )

    return action


def _on_entrant(
    name: str, label: str, correct: Correction, form: type[forms.EntrantForm], warning: str
) -> None:
    def on_account(tournament_id: str, actor: Actor, entrant: Entrant) -> bool:
        return correct(tournament_id, actor, entrant.account_id)

    def offered(tournament: Tournament) -> bool:
        return not tournament.ended_at and tournament.entrants.filter(form.among).exists()

    _declare(name, label, on_account, form=form, warning=warning, offered=offered)


def _is_running(tournament: Tournament) -> bool:
    return tournament.status == Stage.RUNNING


def _edit(tournament_id: str, actor: Actor, timer: str, **fields: Any) -> bool:
    changes = read(TournamentChangesInput, {**fields, "options": {"timer": timer}})
    return settings.edit(tournament_id, actor, lambda present: revised(present, changes))


def _make_rated(tournament_id: str, actor: Actor) -> bool:
    return settings.edit(tournament_id, actor, lambda present: revised(present, {"rated": True}))


_declare(
    "start",
    "Start the tournament",
    running.start,
    warning="Its first games start now. Whoever is not there loses on time.",
    offered=lambda found: (
        found.status == Stage.OPEN and (is_arena(found) or found.entrants.filter(IN_THE_FIELD).count() > 1)
    ),
)
_declare(
    "pause",
    "Pause",
    running.pause,
    form=forms.NoteForm,
    warning="No game starts, and every timer stands still, until staff resume it or 14 days pass.",
    offered=lambda found: _is_running(found) and not (found.paused_at and found.paused_by == Role.STAFF),
)
_declare(
    "resume",
    "Resume",
    running.resume,
    form=forms.ResumeForm,
    warning="Its games go on, each with at least the time that it had.",
    offered=lambda found: found.paused_at,
)
_declare(
    "next_round",
    "Start the next round",
    running.next_round,
    warning="Its games start now.",
    offered=awaits_next_round,
)
_declare(
    "edit",
    "Change its settings",
    _edit,
    form=forms.SettingsForm,
    warning="Its entrants are told. A new timer is for the rounds to come.",
)
_on_entrant(
    "remove_entrant",
    "Remove an entrant",
    entries.remove,
    forms.EntrantForm,
    "They forfeit their live games and cannot win, unless they are reinstated. Their results so far stand.",
)
_on_entrant(
    "reinstate",
    "Reinstate an entrant",
    entries.reinstate,
    forms.RemovedForm,
    "If the removal cost them a game or the match of this round, that is played after all.",
)
_on_entrant(
    "sit_out",
    "Sit an entrant out",
    entries.sit_out,
    forms.PlayingForm,
    "They get no games until they come back.",
)
_on_entrant(
    "bring_back", "Bring an entrant back", entries.bring_back, forms.SittingOutForm, "They get games again."
)
_declare(
    "replay",
    "Replay a match",
    lambda found, actor, match, note: matches.replay(found, actor, match, note),
    form=forms.ReplayForm,
    warning="Its games so far no longer count in the tournament. Any ratings that they changed stay.",
    offered=lambda found: _is_running(found) and not is_arena(found),
)
_declare(
    "undo_replay",
    "Undo a replay",
    lambda found, actor, match: matches.undo_replay(found, actor, match),
    form=forms.MatchForm,
    warning="The games from before its latest replay count again, and those since do not.",
    offered=lambda found: _is_running(found) and found.games.filter(void=Void.REPLAYED).exists(),
)
_declare(
    "set_result",
    "Set a match's result",
    lambda found, actor, match, winner, note: matches.set_result(found, actor, match, winner, note),
    form=forms.ResultForm,
    warning="It gives the match's points, and aborts its live games. No rating changes.",
    offered=_is_running,
)
_declare(
    "undo_result",
    "Undo a result",
    lambda found, actor, match: matches.undo_result(found, actor, match),
    form=forms.MatchForm,
    warning="The match's games decide it again.",
    offered=lambda found: _is_running(found) and found.matches.filter(round=found.round, ruled=True).exists(),
)
_declare(
    "add_organiser",
    "Add a co-organiser",
    organisers.add,
    form=forms.OrganiserForm,
    warning="They can do all that its organiser can, but choose more of them.",
    offered=lambda found: not found.ended_at,
)
_declare(
    "remove_organiser",
    "Take a co-organiser away",
    organisers.remove,
    form=forms.OrganiserForm,
    warning="They can no longer change it.",
    offered=lambda found: found.co_organisers.exists(),
)
_declare(
    MAKE_RATED,
    "Make it rated",
    _make_rated,
    warning="Its games between two people, or two bots, change their ratings.",
    offered=lambda found: (
        found.status == Stage.OPEN and not (found.rated or why_not_rated(TournamentRequest.of(found)))
    ),
)
_declare(
    "finish",
    "Finish it now",
    running.finish,
    warning="It ends with the standings as they are. Live games do not count.",
    offered=_is_running,
)
_declare(
    "reopen",
    "Reopen a round",
    running.reopen,
    form=forms.RoundForm,
    warning="It is left paused in that round. Later rounds are taken back, and their live games aborted.",
    offered=can_be_reopened,
)
_declare(
    "cancel",
    "Cancel the tournament",
    running.cancel,
    warning="Its live games are aborted, and it has no winner. It cannot be resumed.",
    offered=lambda found: not found.ended_at,
)
