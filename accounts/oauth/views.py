"""The toolkit's endpoints, with our pages and limits."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any
from urllib.parse import urlencode, urlsplit

import orjson
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import ObjectDoesNotExist
from django.db import DataError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse, QueryDict
from django.shortcuts import render
from django.urls import path, re_path, reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.generic import TemplateView
from oauth2_provider import views
from oauth2_provider.exceptions import OAuthToolkitError
from oauth2_provider.http import OAuth2ResponseRedirect
from oauth2_provider.settings import oauth2_settings
from oauthlib.oauth2 import OAuth2Error

from accounts.oauth import devices, parameters
from accounts.oauth.apps import is_private_use
from accounts.oauth.device_views import DeviceAuthorizationView, DevicePage
from accounts.oauth.validator import revoke_what_was_given_for
from core.addresses import address_of
from core.problems import Problem
from core.rate_limits import charge

SIGNED_IN_FOR = timedelta(minutes=10)

View = Callable[..., HttpResponseBase]


class AuthorizationView(views.AuthorizationView):  # type: ignore[misc]
    template_name = "accounts/consent.html"
    http_method_names = ["get", "head", "post"]

    def dispatch(self, request: HttpRequest) -> Any:
        asked = parameters.known(request.GET, parameters.TO_AUTHORIZE)
        # With `none`, the toolkit would send a visitor to any app's address unasked (RFC 9700, 4.11.2).
        if "login" in request.GET.get("prompt", "").split():
            asked["prompt"] = "login"
        request.GET, request.META["QUERY_STRING"] = asked, asked.urlencode()  # type: ignore[assignment]
        return super().dispatch(request)

    def validate_authorization_request(self, request: HttpRequest) -> tuple[list[str], dict[str, Any]]:
        scopes, credentials = super().validate_authorization_request(request)
        try:
            parameters.check_authorization(request.GET)
        except OAuth2Error as error:
            error.state = credentials["state"]
            raise OAuthToolkitError(error, credentials["redirect_uri"]) from None
        return scopes, credentials

    def post(self, request: HttpRequest) -> Any:
        """The form says only yes or no. The toolkit would trust its hidden fields, and trim the state."""
        allow, request.POST = "allow" in request.POST, QueryDict()
        try:
            scopes, credentials = self.validate_authorization_request(request)
            address, *_ = self.create_authorization_response(request, " ".join(scopes), credentials, allow)
        except OAuthToolkitError as error:
            return self.error_response(error, None)
        return self.redirect(address, None)

    def redirect(self, address: str, application: None) -> HttpResponseBase:
        """The address is a registered one. The toolkit wants every scheme listed in a setting as well."""
        own = [urlsplit(address).scheme] if is_private_use(address) else []
        response: HttpResponseBase = OAuth2ResponseRedirect(address, ["http", "https", *own])
        return response

    def error_response(self, error: OAuthToolkitError, application: None) -> Any:
        response = super().error_response(error, application)
        if "Location" in response:  # The metadata promises the issuer in every answer (RFC 9207).
            issuer = oauth2_settings.oauth2_authorization_server_issuer(self.request)
            response["Location"] += "&" + urlencode({"iss": issuer})
        return response


class TokenView(views.TokenView):  # type: ignore[misc]
    def post(self, request: HttpRequest) -> HttpResponse:
        request.POST = form = parameters.known(request.POST, parameters.TO_EXCHANGE)  # type: ignore[assignment]
        parameters.check_exchange(form)
        if form["grant_type"] == devices.GRANT_TYPE:
            _, headers, body, status = self.create_token_response(request)
        else:
            with transaction.atomic():
                _, headers, body, status = self.create_token_response(request)
                # The code is used up after the token is saved. Of two who race with it, one must get nothing.
                transaction.set_rollback(status != 200)
            if status != 200:
                revoke_what_was_given_for(form.get("code", ""), form.get("code_verifier", ""))
        return HttpResponse(body, status=status, headers={**headers, "Content-Type": "application/json"})


class RevokeTokenView(views.RevokeTokenView):  # type: ignore[misc]
    def post(self, request: HttpRequest) -> Any:
        request.POST = parameters.known(request.POST, parameters.TO_REVOKE)  # type: ignore[assignment]
        parameters.check_once_each(request.POST)
        return super().post(request)


class MetadataView(views.OAuthServerMetadataView):  # type: ignore[misc]
    def get(self, request: HttpRequest) -> HttpResponse:
        endpoint = request.build_absolute_uri(reverse("oauth2_provider:device-authorization"))
        metadata = orjson.loads(super().get(request).content)
        return JsonResponse(
            {**metadata, "device_authorization_endpoint": endpoint},
            headers={"Access-Control-Allow-Origin": "*"},
        )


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
        except OAuth2Error as refused:
            return JsonResponse(dict(refused.twotuples), status=refused.status_code)
        except (DataError, ValueError, ObjectDoesNotExist):
            # The toolkit passes parameters on unchecked: NUL, overlong or badly encoded ones end here.
            error = {"error": "invalid_request", "error_description": "A parameter is malformed or unknown."}
            if for_programs:
                return JsonResponse(error, status=400)
            shown = {"error": {**error, "description": error["error_description"]}}
            return render(request, "accounts/consent.html", shown, status=400)

    return _with_headers(guarded)


def _with_headers(view: View) -> View:
    @wraps(view)
    def with_headers(request: HttpRequest) -> HttpResponseBase:
        response = view(request)
        response["Pragma"] = "no-cache"
        response["Content-Security-Policy"] = "frame-ancestors 'none'"
        if response.status_code == 302 and request.method == "POST":
            response.status_code = 303  # Only this one forbids a browser to post the password onward.
        tried_basic = request.headers.get("Authorization", "").lower().startswith("basic ")
        if response.status_code == 401 and tried_basic:
            response["WWW-Authenticate"] = 'Basic realm="OAuth apps"'
        return response

    return never_cache(with_headers)


def _answered(*, allowed: bool) -> View:
    return TemplateView.as_view(
        template_name="accounts/device_answered.html", extra_context={"allowed": allowed}
    )


app_name = "oauth2_provider"
urlpatterns = [
    path(
        ".well-known/oauth-authorization-server",
        MetadataView.as_view(),
        name="oauth-server-metadata",
    ),
    re_path(r"^oauth/authorize/?$", _guarded(AuthorizationView.as_view()), name="authorize"),
    re_path(r"^oauth/token/?$", _guarded(TokenView.as_view(), for_programs=True), name="token"),
    re_path(r"^oauth/revoke/?$", _guarded(RevokeTokenView.as_view(), for_programs=True), name="revoke-token"),
    re_path(
        r"^oauth/device-authorization/?$",
        _guarded(DeviceAuthorizationView.as_view(), for_programs=True),
        name="device-authorization",
    ),
    re_path(r"^device/?$", _guarded(DevicePage.as_view()), name="device"),
    path("device/allowed", _answered(allowed=True), name="device-allowed"),
    path("device/refused", _answered(allowed=False), name="device-refused"),
    path("oauth/sign-in", _guarded(SignInView.as_view()), name="sign-in"),
    path("oauth/sign-out", _with_headers(LogoutView.as_view(next_page="/")), name="sign-out"),
]
