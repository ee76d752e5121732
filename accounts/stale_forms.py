"""What a form gets when its CSRF token is refused. Signing in, in one tab, outdates every other tab's."""

from http import HTTPStatus
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from accounts.models import Account

SIGN_INS = ("oauth2_provider:sign-in", "admin:login")
SIGN_OUTS = ("oauth2_provider:sign-out", "admin:logout")
CONSENTS = ("oauth2_provider:authorize", "oauth2_provider:device")


def refused(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Nothing that the form asked for is done. It only leads to a page that is up to date."""
    view = request.resolver_match.view_name if request.resolver_match else ""
    onward = request.POST.get("next", "")
    if not url_has_allowed_host_and_scheme(onward, allowed_hosts=None):
        onward = "/admin/" if view.startswith("admin:") else "/"
    again = onward if view in SIGN_OUTS else request.get_full_path()
    if view in SIGN_INS:
        again = f"{request.path}?{urlencode({'next': onward})}"
    # Django has checked the origin by the time that it finds a token incorrect.
    if reason.endswith("incorrect."):
        if (
            view in SIGN_INS
            and Account.objects.signing_in_as(request.POST.get("username", "").strip()) == request.user
        ):
            return redirect(onward)
        if view in CONSENTS:
            return redirect(again)
    return render(request, "accounts/stale_form.html", {"again": again}, status=HTTPStatus.FORBIDDEN)
