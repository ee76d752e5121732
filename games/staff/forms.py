"""What staff are asked before an action. Each field's name is an argument of that action."""

from typing import Any

from django import forms
from django.contrib.auth.models import Group
from django.contrib.auth.password_validation import validate_password

from accounts.models import Account, SignUps, SiteSettings, Switch, Visitors, validate_username
from accounts.passwords import MAX_PASSWORD_LENGTH
from accounts.site import present_site, working_codes
from games.engine.state import SEATS
from games.models.staff import MAX_REASON_LENGTH
from games.play.loading import LoadedGame
from games.staff.fair_play.pairs import rivalries
from games.staff.names import seat_name

MAX_EXTENSION = 24 * 3600
MAX_ANNOUNCEMENT = 500
MAX_USES = 100_000


class ReasonForm(forms.Form):
    reason = forms.CharField(
        max_length=MAX_REASON_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text="Kept in the audit log for good. Players do not see it.",
    )

    def __init__(self, subject: Any, data: Any = None) -> None:
        super().__init__(data)
        self.order_fields([name for name in self.fields if name != "reason"])


class AwardForm(ReasonForm):
    def __init__(self, subject: LoadedGame, data: Any = None) -> None:
        super().__init__(subject, data)
        self.fields["winner"] = forms.TypedChoiceField(
            coerce=int, choices=[(seat, seat_name(subject, seat)) for seat in SEATS], widget=forms.RadioSelect
        )
        self.order_fields(["winner"])


class ExtendForm(ReasonForm):
    seconds = forms.IntegerField(
        min_value=1, max_value=MAX_EXTENSION, initial=300, help_text="How much to add: at most a day."
    )


class PasswordForm(ReasonForm):
    password = forms.CharField(
        label="New password",
        strip=False,
        max_length=MAX_PASSWORD_LENGTH,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        label="The same again", strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def __init__(self, subject: Account, data: Any = None) -> None:
        super().__init__(subject, data)
        self.account = subject

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password, self.account)
        return password

    def clean(self) -> dict[str, Any]:
        again = self.cleaned_data.pop("again", None)
        if again and self.cleaned_data.get("password", again) != again:
            self.add_error("again", "The two passwords differ.")
        return self.cleaned_data


class RolesForm(ReasonForm):
    roles = forms.ModelMultipleChoiceField(
        Group.objects.order_by("id"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, subject: Account, data: Any = None) -> None:
        super().__init__(subject, data)
        self.fields["roles"].initial = subject.groups.all()


class RenameForm(ReasonForm):
    username = forms.CharField(label="New name", validators=[validate_username])


class PairForm(ReasonForm):
    def __init__(self, subject: Account, data: Any = None) -> None:
        super().__init__(subject, data)
        choices = [
            (rivalry.opponent.id, f"{rivalry.opponent}: {rivalry.games} rated, {rivalry.thrown} thrown")
            for rivalry in rivalries(subject.id)
        ]
        self.fields["opponent"] = forms.ChoiceField(choices=choices, widget=forms.RadioSelect)
        self.order_fields(["opponent"])


class SiteForm(ReasonForm):
    sign_ups = forms.ChoiceField(label="Sign-ups", choices=SignUps.choices, widget=forms.RadioSelect)
    guests = forms.ChoiceField(
        choices=Switch.choices, widget=forms.RadioSelect, help_text="Off: no new ones. Those there are stay."
    )
    visitors = forms.ChoiceField(
        choices=Visitors.choices,
        widget=forms.RadioSelect,
        help_text="Whether someone who has not signed in can see players and games. "
        "Auto: only while anyone can sign up or be a guest.",
    )
    announcement = forms.CharField(
        required=False,
        max_length=MAX_ANNOUNCEMENT,
        widget=forms.Textarea({"rows": 2}),
        help_text="Shown on every screen, as one line of plain text.",
    )
    maintenance = forms.ChoiceField(
        choices=Switch.choices, widget=forms.RadioSelect, help_text="On: no game starts. Live ones play out."
    )

    def __init__(self, subject: SiteSettings, data: Any = None) -> None:
        super().__init__(subject, data)
        self.initial = {name: getattr(subject, name) for name in present_site(subject)}
        for name in self.initial:
            self.fields[name].show_hidden_initial = f"initial-{name}" in self.data or not self.is_bound

    def clean(self) -> dict[str, Any]:
        """Only what was changed on this form, so that it undoes nothing that was set since it was opened."""
        return {name: value for name, value in self.cleaned_data.items() if name in self.changed_data}

    def clean_announcement(self) -> str:
        return " ".join(self.cleaned_data["announcement"].split())


class InviteForm(ReasonForm):
    uses = forms.IntegerField(min_value=1, max_value=MAX_USES, initial=1, help_text="How many it admits.")


class WithdrawInviteForm(ReasonForm):
    invite = forms.ModelChoiceField(working_codes().order_by("-id"), label="Code")
