"""The page that asks staff for their code, and the one that sets a second factor up."""

from base64 import b32encode
from http import HTTPStatus
from typing import Any

import django_otp
import segno
from django import forms
from django.contrib.auth.views import RedirectURLMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.generic import FormView
from django_otp.plugins.otp_totp.models import default_key

from accounts import second_factor
from accounts.actions import lock_active
from core.sql import database_time
from games.models import AuditEntry
from games.staff.admin.base import staff_of
from games.staff.declaring import SET_FACTOR

# It is kept in the session until it is confirmed, so that no other sign-in is shown the same key.
NEW_KEY = "new_second_factor"


def is_staff(request: HttpRequest) -> bool:
    return request.user.is_active and request.user.is_staff


def is_verified(request: HttpRequest) -> bool:
    return getattr(request.user, "otp_device", None) is not None


def owes_a_code(request: HttpRequest) -> bool:
    """It is asked of the session, not at the sign-in, so that no other way of signing in gets round it."""
    return not is_verified(request) and second_factor.needs_second_factor(staff_of(request))


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=40, widget=forms.TextInput({"autocomplete": "one-time-code", "autofocus": True})
    )


@method_decorator([never_cache, sensitive_post_parameters()], name="dispatch")
class SecondFactorView(RedirectURLMixin, FormView[CodeForm]):
    """Asks for a code if the account has a second factor that this session owes. Otherwise sets one up."""

    form_class = CodeForm
    template_name = "admin/second_factor.html"
    next_page = "admin:index"
    http_method_names = ["get", "head", "post"]

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return super().dispatch(request, *args, **kwargs) if is_staff(request) else redirect("admin:login")

    def asks_for_a_code(self) -> bool:
        return not is_verified(self.request) and second_factor.has_second_factor(staff_of(self.request))

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context, staff = (
            {**super().get_context_data(**kwargs), "title": "Second factor"},
            staff_of(self.request),
        )
        if self.asks_for_a_code():
            return context
        device = second_factor.unsaved_device(staff, self.request.session.setdefault(NEW_KEY, default_key()))
        return context | {
            "secret": b32encode(device.bin_key).decode(),
            "picture": segno.make(device.config_url).svg_data_uri(scale=5, light="white"),
            "codes_left": second_factor.recovery_codes_left(staff) if is_verified(self.request) else None,
        }

    def form_valid(self, form: CodeForm) -> HttpResponse:
        code = form.cleaned_data["code"]
        with transaction.atomic():
            # Locked, so that of two sign-ins only one can set up the first.
            staff = lock_active(staff_of(self.request).id)
            if self.asks_for_a_code():
                return self._verify(form, code)
            made = second_factor.set_up(staff, self.request.session.get(NEW_KEY) or default_key(), code)
            if made is None:
                return self._refuse(form, "That is not the code for this key. Check your device's clock.")
            AuditEntry.objects.create(
                at=database_time(),
                staff=staff,
                deed=SET_FACTOR,
                account=staff,
                reason="Their own.",
            )
        del self.request.session[NEW_KEY]
        self._admit(made[0])
        context = {"title": "Recovery codes", "recovery_codes": made[1], "onward": self.get_success_url()}
        return self.render_to_response({**(self.extra_context or {}), **context})

    def _verify(self, form: CodeForm, code: str) -> HttpResponse:
        try:
            device = second_factor.verify(staff_of(self.request), code)
        except second_factor.TooSoon:
            return self._refuse(form, "That came too soon after a wrong code. Wait a little, then try again.")
        if device is None:
            return self._refuse(form, "That code is wrong, or has been used.")
        self._admit(device)
        return redirect(self.get_success_url())

    def _admit(self, device: Any) -> None:
        self.request.session.cycle_key()
        django_otp.login(self.request, device)

    def _refuse(self, form: CodeForm, why: str) -> HttpResponse:
        form.add_error("code", why)
        return self.render_to_response(
            self.get_context_data(form=form), status=HTTPStatus.UNPROCESSABLE_ENTITY
        )
