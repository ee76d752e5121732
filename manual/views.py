"""The manual's routes. They name no player and need no database, so they are open on every site."""

from functools import cache
from pathlib import PurePosixPath

from django.http import HttpRequest, HttpResponse, HttpResponseNotFound, HttpResponsePermanentRedirect
from django.template.loader import render_to_string
from django.urls import re_path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page, require_safe

from manual import files, rendering
from manual.contents import contents

# The browser client keeps its token on this origin, so no script may run here.
POLICY = "; ".join(
    [
        "default-src 'none'",
        "style-src 'self'",
        "img-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
    ]
)
NOT_FOUND = "# No such page\n\nThe manual has no page at this address. [Start at the beginning](README.md)."


@require_safe
@cache_control(no_cache=True)
@conditional_page
def show(request: HttpRequest) -> HttpResponse:
    response = _response_for(request.path_info)
    response["Content-Security-Policy"] = POLICY
    if not request.is_secure():
        # Over plain HTTP browsers ignore Django's default, and complain of it in the console.
        response["Cross-Origin-Opener-Policy"] = "unsafe-none"
    return response


def _response_for(address: str) -> HttpResponse:
    names = files.names_by_address()
    if name := names.get(address):
        return HttpResponse(_body(name), content_type=files.CONTENT_TYPES[PurePosixPath(name).suffix])
    if name := names.get(f"{address}/") or names.get(f"{address}.md"):
        return HttpResponsePermanentRedirect(files.address_of(name))
    return HttpResponseNotFound(_not_found())


@cache
def _body(name: str) -> bytes:
    if name.endswith(".md"):
        return _laid_out(rendering.page(name), files.address_of(name))
    return (files.ROOT / name).read_bytes()


@cache
def _not_found() -> bytes:
    return _laid_out(rendering.render(files.FRONT_PAGE, NOT_FOUND), None)


def _laid_out(page: rendering.Page, address: str | None) -> bytes:
    return render_to_string(
        "manual/page.html", {"page": page, "address": address, "contents": contents()}
    ).encode()


urlpatterns = [re_path(r"^docs(?:/.*)?$", show)]
