"""The form with which staff change their own password."""

from typing import Any

from django import forms
from django.contrib.admin.forms import AdminPasswordChangeForm
from django.contrib.auth import authenticate
from django.core.validators import MaxLengthValidator
from django.http import HttpRequest

from accounts.models import Account
from accounts.passwords import MAX_PASSWORD_LENGTH
from games.staff.actions.accounts import change_own_password


class OwnPasswordForm(AdminPasswordChangeForm):
    """Django's own would save the whole row as it stood before the check, and leave the tokens working."""

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.request = request
        self.fields["new_password1"].validators.append(MaxLengthValidator(MAX_PASSWORD_LENGTH))

    def clean_old_password(self) -> str:
        """Through the backend, which slows guessing."""
        old: str = self.cleaned_data["old_password"]
        if authenticate(self.request, username=self.user.get_username(), password=old) is None:
            raise forms.ValidationError(self.error_messages["password_incorrect"], "password_incorrect")
        return old

    def save(self, commit: bool = True) -> Any:
        assert isinstance(self.user, Account)
        self.user = change_own_password(self.user, self.cleaned_data["new_password1"])
        return self.user
