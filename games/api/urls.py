"""Every subject's routes, under /api/v1."""

from django.urls import path, register_converter
from django.urls.converters import StringConverter

from core.subjects import modules_named
from core.websocket.hello import Hello
from games.api.index import Rulesets


class Name(StringConverter):
    """Ids and usernames, trimmed. Anything else is no route, and so never reaches a query."""

    regex = r"\s*[A-Za-z0-9_-]{1,64}\s*"

    def to_python(self, value: str) -> str:
        return value.strip()


register_converter(Name, "name")

urlpatterns = [
    *(route for module in modules_named("urls") for route in module.urlpatterns),
    path("rulesets", Rulesets.as_view()),
    path("socket", Hello.as_view()),
]
