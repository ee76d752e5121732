"""An account's OAuth apps."""

from datetime import datetime
from typing import Annotated, TypedDict

from django.http import HttpResponse
from oauth2_provider.models import Application
from rest_framework import serializers
from rest_framework.request import Request

from accounts.oauth.apps import delete_app, has_device_grant, is_safe_redirect, register_app
from core.api.callers import Scope
from core.api.inputs import Flag, Input, Text
from core.api.paging import ShortListQuery, short_list
from core.api.replies import no_content, reply
from core.api.routes import Operation, Route
from core.problems import bad_field
from core.shapes import PageOf


def _validate_redirect(uri: str) -> None:
    if not is_safe_redirect(uri):
        advice = (
            "Use an https address, an http one on 127.0.0.1, [::1] or localhost, or a scheme of your own "
            "with a dot in it and then a path, like org.example.app:/callback. It can have no fragment."
        )
        raise serializers.ValidationError(advice, "unsafe_redirect")


class AppInput(Input):
    name = Text(max_length=100, help_text="Shown to the people who are asked to allow it.")
    redirect_uris = serializers.ListField(
        child=Text(max_length=500, validators=[_validate_redirect]),
        required=False,
        max_length=10,
        help_text="Matched exactly, except that a loopback address may have any port. "
        "An app with `device_grant` needs none.",
    )
    device_grant = Flag(default=False, help_text="Whether people may allow it by typing a code (RFC 8628).")


class App(TypedDict):
    id: str
    client_id: Annotated[str, "The same as `id`. There is no secret."]
    name: str
    redirect_uris: list[str]
    device_grant: bool
    created_at: datetime


def app_info(app: Application) -> App:
    return {
        "id": app.client_id,
        "client_id": app.client_id,
        "name": app.name,
        "redirect_uris": app.redirect_uris.split(),
        "device_grant": has_device_grant(app),
        "created_at": app.created,
    }


class Apps(Route):
    tag = "OAuth apps"

    @Operation(
        "create_app", Scope.ACCOUNT, {201: App}, body=AppInput, errors=["account_required", "too_many_apps"]
    )
    def post(self, request: Request) -> HttpResponse:
        """Register an app that other people can allow to use their accounts.

        The endpoints of the flow are listed at `/.well-known/oauth-authorization-server`.
        """
        if not (self.body.get("redirect_uris") or self.body["device_grant"]):
            code = "empty" if "redirect_uris" in self.body else "required"
            raise bad_field("redirect_uris", code, "Give at least one, or set `device_grant`.")
        return reply(app_info(register_app(self.me.account_id, **self.body)), 201)

    @Operation("list_apps", Scope.ACCOUNT, {200: PageOf(App)}, query=ShortListQuery)
    def get(self, request: Request) -> HttpResponse:
        """List the apps that you have registered, newest first."""
        apps = Application.objects.filter(user=self.me.account_id).order_by("-created")
        return short_list(request, self.query, [app_info(app) for app in apps])


class OneApp(Route):
    tag = "OAuth apps"

    @Operation("delete_app", Scope.ACCOUNT, {204: None})
    def delete(self, request: Request, app_id: str) -> HttpResponse:
        """Delete an app, and revoke every token that it was given."""
        delete_app(self.me.account_id, app_id)
        return no_content()
