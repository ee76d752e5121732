"""The toolkit's endpoints, with our pages and limits."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import ObjectDoesNotExist
from django.db import DataError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.urls import path, re_path
from django.utils import timezone
from django.views.decorators.cache import never_cache
from oauth2_provider import views

from accounts.addresses import address_of
from accounts.problems import Problem
from accounts.rate_limits import charge

SIGNED_IN_FOR = timedelta(minutes=10)

View = Callable[..., HttpResponseBase]


class TokenView(views.TokenView):  # type: ignore[misc]
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        with transaction.atomic():
            _, headers, body, status = self.create_token_response(request)
            # The code is used up after the token is saved. Of two who race with it, one must get nothing.
            transaction.set_rollback(status != 200)
        return HttpResponse(body, status=status, headers=headers)


class SignInView(LoginView):
    template_name = "accounts/sign_in.html"
    next_page = "/"

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        # Long enough to answer. Left signed in, this browser could replace tokens that their owner revokes.
        self.request.session.set_expiry(timezone.now() + SIGNED_IN_FOR)
        return response


def _guarded(view: View, *, for_programs: bool = False) -> View:
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        try:
            charge("anonymous_requests", address_of(request))
            return view(request)
        except Problem as problem:
            if not for_programs:
                raise
            document = {"error": "temporarily_unavailable", **problem.document()}
            return JsonResponse(document, status=problem.status, headers={"Retry-After": problem.retry_after})
        except (DataError, ValueError, ObjectDoesNotExist):
            # The toolkit passes parameters on unchecked: NUL, overlong or badly encoded ones end here.
            error = {"error": "invalid_request", "error_description": "A parameter is malformed or unknown."}
            return JsonResponse(error, status=400)

    return never_cache(guarded)


_authorize = views.AuthorizationView.as_view(template_name="accounts/consent.html")

app_name = "oauth2_provider"
urlpatterns = [
    path(
        ".well-known/oauth-authorization-server",
        views.OAuthServerMetadataView.as_view(),
        name="oauth-server-metadata",
    ),
    re_path(r"^oauth/authorize/?$", _guarded(_authorize), name="authorize"),
    re_path(r"^oauth/token/?$", _guarded(TokenView.as_view(), for_programs=True), name="token"),
    re_path(
        r"^oauth/revoke/?$", _guarded(views.RevokeTokenView.as_view(), for_programs=True), name="revoke-token"
    ),
    path("oauth/sign-in", _guarded(SignInView.as_view()), name="sign-in"),
    path("oauth/sign-out", LogoutView.as_view(next_page="/"), name="sign-out"),
]
