"""Changing the site, its invite codes and its OAuth apps. With no `staff`, it is done at the command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from oauth2_provider.models import Application

from accounts.models import Account, InviteCode, SiteSettings, TurnedOffApp
from accounts.oauth import standing
from accounts.site import new_code, working_codes
from core.sql import database_time
from games.engine.state import Refused
from games.models import AuditEntry
from games.staff.authority import require_permission
from games.staff.declaring import StaffAction, staff_action
from games.staff.forms import InviteForm, SiteForm, WithdrawInviteForm

CHANGE_SITE, MANAGE_APPS = "games.change_site", "games.manage_apps"


@contextmanager
def audited(staff: Account | None, action: StaffAction, reason: str) -> Iterator[AuditEntry]:
    """The block may fill in the entry."""
    with transaction.atomic():
        if staff:
            require_permission(staff, action)
        entry = AuditEntry(at=database_time(), staff=staff, deed=action.name, reason=reason)
        yield entry
        entry.save()


@staff_action(
    SiteSettings,
    "change_site",
    "Change the settings",
    permission=CHANGE_SITE,
    warning="Every web process follows at once, with no restart.",
    form=SiteForm,
)
def change_site(staff: Account | None, site_id: Any, reason: str, **chosen: str) -> None:
    with audited(staff, change_site, reason) as entry:
        site, _ = SiteSettings.objects.select_for_update().get_or_create(id=SiteSettings.ID)
        changes = {name: value for name, value in chosen.items() if getattr(site, name) != value}
        if not changes:
            raise Refused("wrong_phase", "The site is already set so.")
        SiteSettings.objects.update(**changes)
        entry.detail = "; ".join(f"{name}: {value or 'none'}" for name, value in changes.items())


@staff_action(
    SiteSettings,
    "make_invite",
    "Make an invite code",
    permission=CHANGE_SITE,
    warning="A code is needed only while sign-ups are by invite.",
    form=InviteForm,
)
def make_invite(staff: Account | None, site_id: Any, reason: str, uses: int) -> InviteCode:
    with audited(staff, make_invite, reason) as entry:
        invite = InviteCode.objects.create(code=new_code(), uses=uses, created_at=entry.at)
        # Never the code itself, since more staff read the log than may invite.
        entry.detail = f"Number {invite.id}, for {uses}"
    return invite


@staff_action(
    SiteSettings,
    "withdraw_invite",
    "Withdraw an invite code",
    permission=CHANGE_SITE,
    warning="It admits nobody more. The accounts that it has made stay.",
    offered=lambda site: working_codes().exists(),
    form=WithdrawInviteForm,
)
def withdraw_invite(staff: Account, site_id: Any, reason: str, invite: InviteCode) -> None:
    with audited(staff, withdraw_invite, reason) as entry:
        if not working_codes().filter(id=invite.id).update(withdrawn=True):
            raise Refused("wrong_phase", "This code has already been used up or withdrawn.")
        entry.detail = f"Number {invite.id}"


def _switch_app(action: StaffAction, staff: Account, app_id: str, reason: str) -> None:
    with audited(staff, action, reason) as entry:
        apps = Application.objects.filter(id=app_id)
        app, off = apps.select_for_update(no_key=True).first(), TurnedOffApp.objects.filter(app=app_id)
        if app is None or off.exists() == (action is turn_off_app):
            raise Refused("wrong_phase", "That has already been done, or the app has been deleted.")
        if action is turn_off_app:
            TurnedOffApp.objects.create(app=app)
        else:
            off.delete()
        standing.refresh(apps)
        entry.application_id, entry.account_id, entry.detail = app.id, app.user_id, f"App {app.client_id}"


def is_off(app: Application) -> bool:
    return hasattr(app, "turned_off")


@staff_action(
    Application,
    "turn_off",
    "Turn the app off",
    permission=MANAGE_APPS,
    warning="Its tokens stop working, its streams close, and nobody can allow it until it is turned on.",
    offered=lambda app: not is_off(app),
    in_bulk=True,
)
def turn_off_app(staff: Account, app_id: str, reason: str) -> None:
    _switch_app(turn_off_app, staff, app_id, reason)


@staff_action(
    Application,
    "turn_on",
    "Turn the app on",
    permission=MANAGE_APPS,
    warning="Its tokens work again, unless its developer is suspended.",
    offered=is_off,
    in_bulk=True,
)
def turn_on_app(staff: Account, app_id: str, reason: str) -> None:
    _switch_app(turn_on_app, staff, app_id, reason)
