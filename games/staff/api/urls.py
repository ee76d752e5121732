"""Under /api/v1/staff: for each of the admin's pages that has actions, its list, its rows and those."""

from collections.abc import Iterator
from typing import Any

from django.urls import URLPattern, path
from django.utils.text import slugify

from accounts.models import Account, SiteSettings
from games.models import AuditEntry
from games.staff.actions.site import change_site
from games.staff.admin.base import DetailAdmin
from games.staff.admin.site import site
from games.staff.api import own
from games.staff.api.acting import actor
from games.staff.api.base import PageRoute
from games.staff.api.reading import Handler, lister, reader
from games.staff.declaring import StaffAction, actions_on


def _route(
    address: str, page: DetailAdmin, get: Handler | None = None, action: StaffAction | None = None
) -> URLPattern:
    tag = address.partition("/")[0].replace("-", " ").capitalize()
    members: dict[str, Any] = {"page": page, "tag": tag, "action": action, **({"get": get} if get else {})}
    if action:
        members["patch" if action is change_site else "post"] = actor(page, _noun(page), action)
    view: type[PageRoute] = type("Route", (PageRoute,), members)
    return path(address, view.as_view())


def _root(page: DetailAdmin) -> str:
    return page.api_path or slugify(str(page.opts.verbose_name_plural))


def _noun(page: DetailAdmin) -> str:
    return _root(page).replace("-", "_").removesuffix("s")


def _routes_of(page: DetailAdmin) -> Iterator[URLPattern]:
    actions = [action for action in actions_on(page.model) if action.in_api]
    if not actions:
        return
    one = root = _root(page)
    if page.model is SiteSettings:
        actions.remove(change_site)
        yield _route(one, page, reader(page, _noun(page)), change_site)
    else:
        one = f"{root}/<slug:{'username' if page.model is Account else 'id'}>"
        creating = next((each for each in actions_on(page.model, creating=True) if each.in_api), None)
        yield _route(root, page, lister(page, root.replace("-", "_")), creating)
        yield _route(one, page, reader(page, _noun(page)))
    for action in actions:
        yield _route(f"{one}/{action.name}", page, action=action)


_pages: dict[Any, Any] = site._registry
urlpatterns = [
    *(route for page in _pages.values() if isinstance(page, DetailAdmin) for route in _routes_of(page)),
    _route("audit", _pages[AuditEntry], lister(_pages[AuditEntry], "audit_entries")),
    path("token", own.OwnToken.as_view()),
    path("webhooks", own.Webhooks.as_view()),
    path("webhooks/<slug:webhook_id>", own.OneWebhook.as_view()),
    path("webhooks/<slug:webhook_id>/test", own.WebhookTests.as_view()),
    path("webhooks/<slug:webhook_id>/deliveries", own.Deliveries.as_view()),
]
