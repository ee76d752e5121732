"""The page that loads the browser client. All else that the client does goes through the public API."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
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
    response = render(request, "play/index.html")
    response["Content-Security-Policy"] = POLICY
    if not request.is_secure():
        # Over plain HTTP browsers ignore Django's default, and complain of it in the console.
        response["Cross-Origin-Opener-Policy"] = "unsafe-none"
    return response


urlpatterns = [path("", play)]
