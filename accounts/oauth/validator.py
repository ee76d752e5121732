"""Where django-oauth-toolkit would keep tokens of its own, it keeps ours."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from oauth2_provider.models import Grant
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib.oauth2 import (
    InvalidClientError,
    InvalidClientIdError,
    InvalidGrantError,
    UnauthorizedClientError,
    UnsupportedResponseTypeError,
    WebApplicationServer,
)
from oauthlib.oauth2.rfc8628.grant_types import DeviceCodeGrant

from accounts.actions import issue_token, lock_active, revoke
from accounts.models import Token
from accounts.oauth import devices
from accounts.oauth.apps import has_device_grant
from accounts.oauth.standing import works
from core.api.callers import Scope
from core.ids import digest
from core.problems import Problem

TURNED_OFF = "The staff of this site have stopped this app."


class Validator(OAuth2Validator):  # type: ignore[misc]
    def validate_client_id(self, client_id: str, request: Any, *args: Any, **kwargs: Any) -> bool:
        if not super().validate_client_id(client_id, request, *args, **kwargs):
            return False
        if not works(request.client):
            raise InvalidClientIdError(TURNED_OFF, request=request)
        return True

    def validate_response_type(self, client_id: str, response_type: str, client: Any, request: Any) -> bool:
        if response_type != "code":
            raise UnsupportedResponseTypeError(request=request)
        return True

    def validate_grant_type(self, client_id: str, grant_type: str, client: Any, request: Any) -> bool:
        """The toolkit gives an app one kind of grant. Here it may have both."""
        return has_device_grant(client) if grant_type == devices.GRANT_TYPE else bool(client.redirect_uris)

    def validate_device_code(self, client_id: str, code: str, request: Any) -> str | None:
        status: str | None = super().validate_device_code(client_id, code, request)
        if status == DeviceCodeGrant.DEVICE_CODE_PENDING and devices.polled_too_soon(client_id, code):
            return str(DeviceCodeGrant.DEVICE_CODE_SLOW_DOWN)
        return status

    def save_authorization_code(self, client_id: str, code: dict[str, str], request: Any) -> None:
        super().save_authorization_code(client_id, code, request)
        if "redirect_uri" not in dict(request.uri_query_params):
            Grant.objects.filter(code=code["code"]).update(redirect_uri="")

    def confirm_redirect_uri(self, client_id: str, code: str, uri: str, client: Any, request: Any) -> bool:
        """One that was named when the code was asked for must be named again (RFC 6749, 4.1.3)."""
        named = Grant.objects.filter(code=code).values_list("redirect_uri", flat=True).first()
        if (named and request.using_default_redirect_uri) or uri != (named or client.redirect_uris):
            advice = "Send the redirect_uri that the code was asked for with."
            raise InvalidGrantError(advice, request=request)
        return True

    @transaction.atomic
    def save_bearer_token(self, token: dict[str, Any], request: Any, *args: Any, **kwargs: Any) -> None:
        scopes = [scope for scope in request.scopes if scope in (Scope.READ, Scope.PLAY)]
        expires_at = timezone.now() + timedelta(seconds=token["expires_in"])
        try:
            account, app = lock_active(request.user.id), request.client
            if not works(app, lock=True):
                raise InvalidGrantError(TURNED_OFF, request=request)
            by_device = request.grant_type == devices.GRANT_TYPE
            if by_device and not devices.use_up(request.device_grant):
                raise InvalidGrantError(request=request)
            granted, secret = issue_token(account, app.name, scopes, expires_at, app)
        except Problem as problem:
            raise InvalidGrantError(problem.detail, request=request) from None
        if not by_device:
            granted.grant_hash = _grant_hash(request.code, request.code_verifier)
            granted.save(update_fields=["grant_hash"])
        token["access_token"] = secret
        token.pop("refresh_token", None)

    def revoke_token(self, token: str, token_type_hint: str, request: Any, *args: Any, **kwargs: Any) -> None:
        found = Token.objects.filter(secret_hash=digest(token))
        if found.exclude(app=request.client).exists():
            raise InvalidGrantError("That token was not given to this app.", request=request)
        _revoke(found)


class DeviceValidator(Validator):
    """For a request for a device's codes, at which oauthlib does not ask if the app has that grant."""

    def validate_client_id(self, client_id: str, request: Any, *args: Any, **kwargs: Any) -> bool:
        if not super().validate_client_id(client_id, request, *args, **kwargs):
            raise InvalidClientError("There is no app with that client_id.", request=request)
        if not has_device_grant(request.client):
            raise UnauthorizedClientError("This app was not registered with device_grant.", request=request)
        return True


class Server(WebApplicationServer):  # type: ignore[misc]
    def __init__(self, validator: Validator, **settings: Any) -> None:
        super().__init__(validator, **settings)
        self.grant_types[devices.GRANT_TYPE] = DeviceCodeGrant(validator)


def revoke_what_was_given_for(code: str, verifier: str) -> None:
    """A code that comes twice may be stolen. The verifier is needed, or any onlooker could end a grant."""
    _revoke(Token.objects.filter(grant_hash=_grant_hash(code, verifier)))


def _grant_hash(code: str, verifier: str) -> str:
    return digest(f"{code} {verifier}")


def _revoke(tokens: QuerySet[Token]) -> None:
    for account_id in tokens.values_list("account", flat=True):
        revoke(account_id, tokens)
