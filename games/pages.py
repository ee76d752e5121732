"""The page that loads the browser client, and the JavaScript library that any page may import."""

from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import path
from django.views.decorators.http import require_safe

# The client keeps its token where scripts can read it, so no script but its own may ever run.
# Trusted Types make `innerHTML` and its like throw, which keeps users' text from becoming markup.
POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self'",
        "connect-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
        "require-trusted-types-for 'script'",
    ]
)


@require_safe
def play(request: HttpRequest) -> HttpResponse:
    return page(request, "play/index.html")


def page(request: HttpRequest, template: str) -> HttpResponse:
    response = render(request, template)
    response["Content-Security-Policy"] = POLICY
    if not request.is_secure():
        # Over plain HTTP browsers ignore Django's default, and complain of it in the console.
        response["Cross-Origin-Opener-Policy"] = "unsafe-none"
    return response


@require_safe
def library(request: HttpRequest) -> HttpResponse:
    """It names every module, so that a browser fetches them together, and not one import after another."""
    folder, address = Path(str(finders.find("client/index.js"))).parent, static("client/")
    lines = [f'import "{address}{module.name}";' for module in sorted(folder.glob("*.js"))]
    lines.append(f'export * from "{address}index.js";')
    headers = {"Access-Control-Allow-Origin": "*", "Cache-Control": "max-age=60, public"}
    return HttpResponse("\n".join(lines), content_type="text/javascript; charset=utf-8", headers=headers)


urlpatterns = [path("", play), path("client.js", library)]
