"""One-click unsubscribing, as in RFC 8058. A GET only asks, since mail scanners open links."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from accounts.mail import actions
from core.addresses import address_of
from core.rate_limits import charge


@csrf_exempt  # The mail's provider posts with no cookie. The token is all the proof.
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    if done := request.method == "POST":
        charge("anonymous_requests", address_of(request))
        actions.unsubscribe(token)
    return render(request, "accounts/unsubscribe.html", {"done": done})


urlpatterns = [path("mail/unsubscribe/<token>", unsubscribe)]
