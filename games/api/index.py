"""What a client asks first: where things are, and the rules."""

from typing import Annotated, TypedDict

from django.conf import settings
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.models import SiteSettings
from accounts.site import SiteJson, current_site, present_site
from core.api.callers import Open
from core.api.paging import ShortListQuery, short_list
from core.api.replies import reply
from core.api.routes import Operation, Route
from core.shapes import PageOf
from games.engine.rules import RULESETS
from games.play.rulesets import RulesetJson, describe


class Directions(TypedDict):
    name: str
    version: Annotated[str, "The release that this service runs."]
    docs: str
    manual: Annotated[str, "Where the guides for players, programmers and operators are."]
    schema: str
    site: SiteJson
    mail: Annotated[bool, "Whether it can send mail. If not, promise your users none."]


def directions(version: str, site: SiteSettings, *, mail: bool) -> Directions:
    return {
        "name": "Sea Battle",
        "docs": "/api/docs",
        "manual": "/docs/",
        "schema": "/api/schema",
        "version": version,
        "site": present_site(site),
        "mail": mail,
    }


class Index(Route):
    tag = "Service"

    @Operation("get_index", Open.ALWAYS, {200: Directions})
    def get(self, request: Request) -> HttpResponse:
        """Find the version, the manual, the reference, the schema and the site's settings."""
        return reply(directions(settings.VERSION, current_site(), mail=settings.MAIL))


class Rulesets(Route):
    tag = "Tables"

    @Operation("list_rulesets", Open.ALWAYS, {200: PageOf(RulesetJson)}, query=ShortListQuery)
    def get(self, request: Request) -> HttpResponse:
        """List the rulesets."""
        return short_list(request, self.query, [describe(ruleset) for ruleset in RULESETS.values()])
