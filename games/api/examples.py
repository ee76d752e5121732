"""Every subject's examples, and those of the API as a whole."""

from functools import cache

from django.conf import settings

from accounts.models import SiteSettings
from core.api.examples import Example, page
from core.subjects import modules_named
from games.api.index import directions
from games.engine.rules import RULESETS
from games.play.rulesets import describe


@cache
def examples() -> dict[str, Example]:
    return {
        "get_index": Example(reply=directions(settings.VERSION, SiteSettings(), mail=True)),
        "list_rulesets": Example(reply=page(*map(describe, RULESETS.values()))),
        **{
            name: example
            for module in modules_named("examples")
            for name, example in module.examples().items()
        },
    }
