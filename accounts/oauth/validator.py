"""Where django-oauth-toolkit would keep tokens of its own, it keeps ours."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib.oauth2 import InvalidGrantError

from accounts.actions import issue_token, lock_active, revoke
from accounts.models import Scope, Token, digest
from accounts.problems import Problem


class Validator(OAuth2Validator):  # type: ignore[misc]
    def validate_grant_type(self, client_id: str, grant_type: str, *args: Any, **kwargs: Any) -> bool:
        return grant_type == "authorization_code"

    def save_bearer_token(self, token: dict[str, Any], request: Any, *args: Any, **kwargs: Any) -> None:
        scopes = [scope for scope in request.scopes if scope in (Scope.READ, Scope.PLAY)]
        expires_at = timezone.now() + timedelta(seconds=token["expires_in"])
        try:
            account = lock_active(request.user.id)
            _, secret = issue_token(account, request.client.name, scopes, expires_at, app=request.client)
        except Problem as problem:
            raise InvalidGrantError(problem.detail, request=request) from None
        token["access_token"] = secret
        token.pop("refresh_token", None)

    def revoke_token(self, token: str, token_type_hint: str, request: Any, *args: Any, **kwargs: Any) -> None:
        granted = Token.objects.filter(secret_hash=digest(token), app=request.client)
        for account_id in granted.values_list("account", flat=True):
            revoke(account_id, granted)
