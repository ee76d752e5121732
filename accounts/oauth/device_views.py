"""Where a device gets its codes, and where a person answers it."""

from typing import Any, cast

import orjson
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views import View
from oauth2_provider.oauth2_backends import OAuthLibCore
from oauth2_provider.settings import oauth2_settings
from oauth2_provider.views import device
from oauthlib.oauth2.rfc8628.endpoints import DeviceAuthorizationEndpoint

from accounts.models import Account
from accounts.oauth import apps, devices, parameters
from accounts.oauth.validator import DeviceValidator
from core.addresses import address_of
from core.rate_limits import charge


class DeviceAuthorizationView(device.DeviceAuthorizationView):  # type: ignore[misc]
    def get_oauthlib_core(self) -> OAuthLibCore:
        """The toolkit's own takes the page's address from a setting, which an operator would have to give."""
        page = self.request.build_absolute_uri(reverse("oauth2_provider:device"))
        endpoint = DeviceAuthorizationEndpoint(
            DeviceValidator(),
            verification_uri=page,
            verification_uri_complete=lambda code: f"{page}?user_code={code}",
            expires_in=devices.LIFETIME_SECONDS,
            interval=devices.POLL_SECONDS,
            user_code_generator=devices.new_user_code,
        )
        return OAuthLibCore(endpoint)

    def post(self, request: HttpRequest) -> Any:
        request.POST = form = parameters.known(request.POST, parameters.TO_START_DEVICE)  # type: ignore[assignment]
        parameters.check_device_start(form)
        charge("device_codes", address_of(request))
        if form["client_id"] == apps.TERMINAL_CLIENT:
            apps.register_terminal_client()
        response = super().post(request)
        if response.status_code == 200:
            devices.allow_a_poll_at_once(orjson.loads(response.content)["device_code"])
        return response


class DevicePage(LoginRequiredMixin, View):
    """The toolkit's pages want the code letter for letter, and let a second person take over a request."""

    def get(self, request: HttpRequest) -> HttpResponse:
        if not request.GET.get("user_code"):
            return render(request, "accounts/device_code.html")
        asking = self._asking()
        if asking is None or asking.grant.user_id:
            return self._no_such_code()
        shown = {
            "application": asking.app,
            "user_code": asking.grant.user_code,
            "scopes_descriptions": [oauth2_settings.SCOPES[scope] for scope in asking.grant.scope.split()],
        }
        return render(request, "accounts/device_consent.html", shown)

    def post(self, request: HttpRequest) -> HttpResponse:
        asking, allow = self._asking(), "allow" in request.POST
        if asking is None or not devices.answer(asking.grant, cast(Account, request.user), allow=allow):
            return self._no_such_code()
        return redirect("oauth2_provider:device-allowed" if allow else "oauth2_provider:device-refused")

    def _asking(self) -> devices.Asking | None:
        typed = self.request.GET.get("user_code", "")
        return devices.find(typed, cast(Account, self.request.user), address_of(self.request))

    def _no_such_code(self) -> HttpResponse:
        return render(self.request, "accounts/device_code.html", {"wrong": True}, status=400)
