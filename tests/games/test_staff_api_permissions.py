"""The admin's rows of the permissions table, tried over the staff API with each role's widest token."""

import orjson
from django.db import transaction
from django.test import Client
from django.urls import resolve

from accounts.models import Account, SiteSettings
from core.api.inputs import Text
from games.models import AuditEntry, Tournament
from games.staff.actions.tokens import make_token
from games.staff.api.urls import urlpatterns
from games.staff.declaring import ACTIONS
from games.staff.tokens import grantable
from tests.games.test_permissions import form_for, rows, world  # noqa: F401

ADMIN_ALONE = {"reveal", "set_roles", "make_token", "revoke_token"}
# They show no page of the admin's, and `test_tokens.py` and `test_notices.py` try them.
OF_THE_TOKEN = ("token", "webhooks")
STAFF_ROLES = ("staff", "mod", "insp", "super")
NOT_STAFF = {"anon": "not_authenticated", "susp": "suspended"}


def routes():
    """Each address and method, with its view."""
    return [
        (str(pattern.pattern), method, view)
        for pattern in urlpatterns
        for method in ("GET", "POST", "PATCH", "DELETE")
        if (view := pattern.callback.view_class).operation_for(method)
        and not str(pattern.pattern).startswith(OF_THE_TOKEN)
    ]


def twin_of(method, admin_path):
    """The staff API's route for a row of the admin's, if it has one."""
    match = resolve(admin_path.replace("{", "").replace("}", ""))
    action, subject = match.kwargs.get("action"), match.kwargs.get("subject_id")
    if (method == "POST") != bool(action):
        return None
    for address, api_method, view in routes():
        if (match.url_name or "").startswith(view.page.url_name("")):
            if action:
                same = api_method != "GET" and view.action is action
            else:
                same = api_method == "GET" and ("<" in address) == (
                    bool(subject) and view.page.model is not SiteSettings
                )
            if same:
                return address, api_method, view, subject
    return None


def test_every_action_is_in_the_admin_the_api_and_the_table():
    in_table = {
        resolve(path.replace("{", "").replace("}", "")).kwargs.get("action")
        for method, path, _ in rows()
        if method == "POST" and path.startswith("/admin")
    }
    assert in_table - {None} == set(ACTIONS)
    in_api = {view.action for _, method, view in routes() if method != "GET"}
    # A tournament has routes of its own for all of these, which its organisers use.
    assert {action.name for action in set(ACTIONS) - in_api if action.on is not Tournament} == ADMIN_ALONE
    twins = [twin_of(method, path) for method, path, _ in rows() if path.startswith("/admin")]
    assert {twin[:3] for twin in twins if twin} == set(routes())


def body_for(view, method, form):
    """Only what it needs, so that each optional field is left out."""
    if method == "GET":
        return b""
    fields = view.operation_for(method).body().fields
    form = form | {"pairs": [form["pairs"].split(" v ")]}
    one_change = {"change_site": "guests", "change_season": "name"}.get(view.action.name)
    needed = [name for name, field in fields.items() if field.required or name == one_change]
    return orjson.dumps(
        {name: str(form[name]) if isinstance(fields[name], Text) else form[name] for name in needed}
    )


def test_a_token_can_do_what_its_owner_can_in_the_admin_and_no_more(world):  # noqa: F811
    callers, ids = world
    tokens = {role: headers for role, (headers, _) in callers.items()}
    for role in STAFF_ROLES:
        owner = Account.objects.named(f"a-{role}")
        secret = make_token(owner, None, "To try it", role, 1, list(grantable(owner))).secret
        tokens[role] = {"Authorization": f"Bearer {secret}"}
    client, wrong = Client(), []
    for admin_method, admin_path, cells in rows():
        if not (admin_path.startswith("/admin") and (twin := twin_of(admin_method, admin_path))):
            continue
        address, method, view, subject = twin
        subject_id = str(ids.get(subject, subject))
        path = "/api/v1/staff/" + address.replace("<slug:id>", subject_id).replace(
            "<slug:username>", subject_id
        )
        body = body_for(view, method, form_for(admin_path, ids))
        # A member of staff's own token for playing is tried too.
        for role, headers in [*tokens.items(), ("super, playing", callers["super"][0])]:
            with transaction.atomic():
                before = AuditEntry.objects.count()
                response = client.generic(method, path, body, "application/json", headers=headers)
                named = list(AuditEntry.objects.order_by("id").values_list("token_name", flat=True)[before:])
                transaction.set_rollback(True)
            outcome = response.json()["code"] if response.status_code >= 400 else "ok"
            expected = NOT_STAFF.get(role, "missing_scope")
            if role in STAFF_ROLES:
                expected = {"ok": "ok", "403": "not_permitted"}[cells[role]]
            if outcome != expected or named != [role] * (method != "GET" and outcome == "ok"):
                wrong.append(
                    f"{method} {path} as {role}: {response.text[:200]}, not {expected}; logged {named}"
                )
    assert not wrong, "\n".join(wrong)
