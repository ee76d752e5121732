"""The toolkit's endpoints, with our pages and limits."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import ObjectDoesNotExist
from django.db import DataError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.urls import path, re_path
from django.views.decorators.cache import never_cache
from oauth2_provider import views

from accounts.addresses import address_of
from accounts.rate_limits import charge

View = Callable[..., HttpResponseBase]


class TokenView(views.TokenView):  # type: ignore[misc]
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        with transaction.atomic():
            _, headers, body, status = self.create_token_response(request)
            # The code is used up after the token is saved. Of two who race with it, one must get nothing.
            transaction.set_rollback(status != 200)
        return HttpResponse(body, status=status, headers=headers)


def _guarded(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        charge("anonymous_requests", address_of(request))
        try:
            return view(request)
        except (DataError, ValueError, ObjectDoesNotExist):
            # The toolkit passes parameters on unchecked: NUL, overlong or badly encoded ones end here.
            error = {"error": "invalid_request", "error_description": "A parameter is malformed or unknown."}
            return JsonResponse(error, status=400)

    return never_cache(guarded)


_authorize = views.AuthorizationView.as_view(template_name="accounts/consent.html")
_sign_in = LoginView.as_view(template_name="accounts/sign_in.html", next_page="/")

app_name = "oauth2_provider"
urlpatterns = [
    path(
        ".well-known/oauth-authorization-server",
        views.OAuthServerMetadataView.as_view(),
        name="oauth-server-metadata",
    ),
    re_path(r"^oauth/authorize/?$", _guarded(_authorize), name="authorize"),
    re_path(r"^oauth/token/?$", _guarded(TokenView.as_view()), name="token"),
    re_path(r"^oauth/revoke/?$", _guarded(views.RevokeTokenView.as_view()), name="revoke-token"),
    path("oauth/sign-in", _guarded(_sign_in), name="sign-in"),
    path("oauth/sign-out", LogoutView.as_view(next_page="/"), name="sign-out"),
]
