"""A declared action as a route: with a reason, as a dry run, or once for its `Idempotency-Key`."""

from datetime import datetime
from functools import cache, partial
from typing import Annotated, Any, NotRequired, TypedDict

from django.db import transaction
from django.http import HttpResponse
from django.utils.crypto import salted_hmac
from rest_framework.request import Request

from accounts import first_password
from accounts.models import Account, InviteCode, SiteSettings
from core.api.replies import reply, to_json
from core.ids import digest
from games.engine.state import JsonObject, Refused
from games.lobby import idempotency
from games.models import Season
from games.staff import names
from games.staff.actions.adding import AwaitsPassword
from games.staff.actions.annulments import Annulled
from games.staff.actions.arranging import Arranged, arrange
from games.staff.actions.site import change_site
from games.staff.admin.base import DetailAdmin
from games.staff.api import presenters
from games.staff.api.base import PageRoute, staff_operation
from games.staff.api.inputs import input_for, values_of
from games.staff.api.reading import Handler
from games.staff.authority import require_permission
from games.staff.declaring import StaffAction
from games.staff.repeats import once_by_key, once_in_steps

REFUSALS = ["wrong_phase", "game_over", "username_taken", "idempotency_mismatch"]


class AnnulledJson(TypedDict):
    games: int
    remaining: Annotated[int, "Still rated. Send it again, with a new key, to go on."]
    own: Annotated[int, "Left for other staff, since the token's owner played in them."]


class Done(TypedDict):
    action: str
    dry_run: bool
    effect: Annotated[str, "What it did, or would do, in words."]


class GamesArranged(Done):
    games: Annotated[
        list[presenters.ArrangedGameJson], "In the order of `pairs`. A dry run's ids are made up."
    ]


_EXTRAS: dict[type, dict[str, Any]] = {
    Account: {
        "password_link": NotRequired[
            Annotated[str | None, "Works once, for 7 days. Null in a dry run, and once it has been used."]
        ],
        "annulled": NotRequired[AnnulledJson],
    },
    SiteSettings: {"invite": NotRequired[Annotated[presenters.Invite, "The new code. A dry run has none."]]},
}


@cache
def _reply_shape(page: DetailAdmin, noun: str) -> type:
    shown: Any = presenters.showing(page).shape
    subject: Any = Annotated[shown | None, "As it is now, or would be. Null if it is gone."]
    fields = {**Done.__annotations__, noun: subject, **_EXTRAS.get(page.model, {})}
    make: Any = TypedDict
    shape: type = make(f"{page.model.__name__}Done", fields)
    return shape


def actor(page: DetailAdmin, noun: str, action: StaffAction) -> Handler:
    def post(self: PageRoute, request: Request, **address: str) -> HttpResponse:
        require_permission(self.staff, action)
        body = dict(self.body)
        if body.pop("dry_run"):
            with transaction.atomic():
                shown = _present(
                    self, noun, action, _carry_out(self, action, body, dry_run=True), dry_run=True
                )
                transaction.set_rollback(True)
            return reply(shown)
        work = partial(_carry_out, self, action, body, dry_run=False)
        if key := idempotency.key_of(request):
            # Keyed, since the body may hold a password.
            asked = salted_hmac(
                __name__, request.path.rstrip("/").encode() + to_json(body), algorithm="sha256"
            )
            once = once_in_steps if action.rehearse else once_by_key
            outcome = once(f"{self.token.id} {key}", asked.hexdigest(), work)
        else:
            outcome = work()
        return reply(_present(self, noun, action, outcome, dry_run=False), 201 if action.creates else 200)

    shape = GamesArranged if action is arrange else _reply_shape(page, noun)
    needs = (action.permission or "").partition(".")[2]
    post.__doc__ = f"{action.label}.\n\n{action.warning}\n\nThe token needs `{needs}`."
    return staff_operation(
        action.name if noun in action.name else f"{action.name}_{noun}",
        {200: shape, 201: shape} if action.creates else {200: shape},
        *REFUSALS,
        body=input_for(action.form, partial=action is change_site),
        headers=[idempotency.key_header("outcome, and is not carried out again")],
    )(post)


def _carry_out(route: PageRoute, action: StaffAction, body: JsonObject, *, dry_run: bool) -> JsonObject:
    """What came of it. It may be stored for a day, so it holds no name and no link."""
    subject = None if action.creates else route.subject()
    if subject is not None:
        route.page.authorise(route.staff, action, subject)
    values = values_of(action.form.from_api(subject, body))
    subject_id = None if subject is None else str(subject.id)
    outcome: JsonObject = {"subject": subject_id, "effect": action.effect_on(subject)}
    run = action.rehearse if dry_run and action.rehearse else action
    try:
        answer = run(route.staff, subject_id, **values)
    except Refused:
        if action is not change_site:
            raise
        return outcome | {"effect": "Nothing changes: the site is already set so."}
    match answer:
        case AwaitsPassword(account):
            outcome |= {"subject": account.id, "awaits": digest(account.password)}
        case Arranged(games):
            outcome["games"] = [
                [each.id, each.seat0_id, each.seat1_id, each.starts_at.isoformat()] for each in games
            ]
        case Season():
            outcome["subject"] = answer.id
        case Annulled():
            outcome["annulled"] = answer._asdict()
        case InviteCode() if not dry_run:
            outcome["invite"] = presenters.invite_row(answer)
    return outcome


def _present(
    route: PageRoute, noun: str, action: StaffAction, outcome: JsonObject, *, dry_run: bool
) -> JsonObject:
    shown: JsonObject = {"action": action.name, "dry_run": dry_run, "effect": outcome["effect"]}
    if "games" in outcome:
        return shown | {"games": _games(outcome["games"])}
    subject = route.find(outcome["subject"])
    shown[noun] = None if subject is None else presenters.showing(route.page).detail(route.staff, subject)
    if "awaits" in outcome:
        # A repeat gives no link that has been used or replaced since.
        fresh = not dry_run and digest(Account.objects.get(id=subject.id).password) == outcome["awaits"]
        site_url = names.site_url(route.request._request)
        shown["password_link"] = first_password.link_for(subject, site_url) if fresh else None
    return shown | {name: outcome[name] for name in ("annulled", "invite") if name in outcome}


def _games(stored: list[list[str]]) -> list[presenters.ArrangedGameJson]:
    accounts = Account.objects.in_bulk({each for _, *players, _ in stored for each in players})
    return [
        {
            "id": game_id,
            "players": presenters.sitting(accounts[one], accounts[other]),
            "starts_at": datetime.fromisoformat(starts_at),
        }
        for game_id, one, other, starts_at in stored
    ]
