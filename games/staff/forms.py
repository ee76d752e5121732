"""What staff are asked before an action, in the admin and the API alike. Each field is an argument of it."""

import re
from datetime import datetime
from typing import Any, ClassVar, Self, cast
from unicodedata import category

from django import forms
from django.contrib.auth.models import Group
from django.contrib.auth.password_validation import validate_password
from django.forms import model_to_dict
from django.utils import timezone

from accounts.models import Account, Kind, SignUps, SiteSettings, Switch, Visitors, validate_username
from accounts.passwords import MAX_PASSWORD_LENGTH
from accounts.site import present_site, working_codes
from accounts.usernames import is_reserved
from core.api.inputs import Moment, Text, WholeNumber
from games.engine.state import SEATS
from games.models import Game, Note
from games.models.staff import MAX_NOTE_LENGTH, MAX_REASON_LENGTH
from games.play.loading import LoadedGame
from games.staff.fair_play.pairs import rivalries
from games.staff.names import seat_name
from games.staff.queries import account_called, notes_on

MAX_EXTENSION = 24 * 3600
MAX_ANNOUNCEMENT = 500
MAX_USES = 100_000
MAX_TOLD = 200
NOBODY = "nobody"


class LineField(forms.CharField):
    """Text that players will read. Each run of spaces and line ends becomes one space."""

    def to_python(self, value: Any) -> str:
        line = " ".join((super().to_python(value) or "").split())
        if any(category(character) == "Cc" for character in line):
            raise forms.ValidationError("Leave out the control characters.", "control_character")
        return line


class FutureField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local"})

    def validate(self, moment: datetime | None) -> None:
        super().validate(moment)
        if moment and moment <= timezone.now():
            raise forms.ValidationError("Give a time in the future, or leave it out.", "in_the_past")


class DayOrMoment(Moment):
    def to_internal_value(self, value: Any) -> datetime:
        is_a_day = isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value.strip())
        return super().to_internal_value(f"{value.strip()}T00:00Z" if is_a_day else value)


class ReasonForm(forms.Form):
    # The API's input has a field for each of the form's. These take their place, and None leaves one out.
    api_fields: ClassVar[dict[str, Any]] = {}

    reason = forms.CharField(
        max_length=MAX_REASON_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text="Kept in the audit log for good. Players do not see it.",
    )

    def __init__(self, subject: Any, data: Any = None) -> None:
        super().__init__(data)
        self.order_fields([name for name in self.fields if name != "reason"])

    @classmethod
    def from_api(cls, subject: Any, body: dict[str, Any]) -> Self:
        return cls(subject, body)

    def offer(self, name: str, choices: list[tuple[Any, str]]) -> None:
        """For a field whose choices depend on the subject."""
        cast(forms.ChoiceField, self.fields[name]).choices = choices


def _seats(game: LoadedGame | Game) -> list[tuple[Any, str]]:
    return [(seat, seat_name(game, seat)) for seat in SEATS] if isinstance(game, LoadedGame) else []


class AwardForm(ReasonForm):
    api_fields = {"winner": WholeNumber(min_value=0, max_value=1, help_text="The winner's seat.")}

    winner = forms.TypedChoiceField(coerce=int, widget=forms.RadioSelect)

    def __init__(self, subject: LoadedGame, data: Any = None) -> None:
        super().__init__(subject, data)
        self.offer("winner", _seats(subject))


class CorrectForm(ReasonForm):
    api_fields = {
        "winner": WholeNumber(
            min_value=0, max_value=1, allow_null=True, help_text="The winner's seat, or null for nobody."
        )
    }

    winner = forms.TypedChoiceField(
        coerce=lambda seat: None if seat == NOBODY else int(seat), widget=forms.RadioSelect
    )

    def __init__(self, subject: LoadedGame, data: Any = None) -> None:
        super().__init__(subject, data)
        self.offer("winner", [*_seats(subject), (NOBODY, "Nobody")])

    @classmethod
    def from_api(cls, subject: Any, body: dict[str, Any]) -> Self:
        return cls(subject, {**body, "winner": NOBODY} if body["winner"] is None else body)


class PauseForm(ReasonForm):
    note = LineField(
        required=False, max_length=MAX_TOLD, help_text="The players, and anyone who watches, see this."
    )


class SuspendForm(ReasonForm):
    api_fields = {
        "until": DayOrMoment(
            required=False,
            allow_null=True,
            help_text="When it ends by itself. A bare date means the start of that day, in UTC.",
        )
    }

    until = FutureField(
        label="Until (UTC)", required=False, help_text="It then ends by itself. With none, it lasts."
    )
    note = LineField(
        label="What the player is told",
        required=False,
        max_length=MAX_TOLD,
        help_text="Why, in words for the player. They see this and the date when they try to get in.",
    )


class NoteForm(ReasonForm):
    text = forms.CharField(
        label="Note",
        max_length=MAX_NOTE_LENGTH,
        widget=forms.Textarea({"rows": 4}),
        help_text="For staff alone.",
    )
    reason = forms.CharField(required=False, max_length=MAX_REASON_LENGTH, widget=forms.HiddenInput)

    def clean_reason(self) -> str:
        return self.cleaned_data["reason"] or "To keep a note."


class RemoveNoteForm(ReasonForm):
    api_fields = {"note": WholeNumber(help_text="The note's `id`.")}

    note = forms.TypedChoiceField(coerce=int, widget=forms.RadioSelect)

    def __init__(self, subject: Any, data: Any = None) -> None:
        super().__init__(subject, data)
        notes: list[Note] = list(notes_on(subject))
        self.offer("note", [(note.id, f"{note.staff}: {note.text}") for note in notes])


class AddAccountForm(ReasonForm):
    username = forms.CharField(validators=[validate_username])
    kind = forms.ChoiceField(
        required=False,
        initial=Kind.HUMAN.value,
        choices=[(Kind.HUMAN.value, "A person"), (Kind.BOT.value, "A bot")],
        widget=forms.RadioSelect,
    )

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if is_reserved(username):
            raise forms.ValidationError("That name could pass for the service or its staff.", "reserved")
        return username

    def clean_kind(self) -> str:
        return self.cleaned_data["kind"] or Kind.HUMAN.value


class ExtendForm(ReasonForm):
    seconds = forms.IntegerField(
        min_value=1, max_value=MAX_EXTENSION, initial=300, help_text="How much to add: at most a day."
    )


class PasswordForm(ReasonForm):
    api_fields = {"again": None}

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

    @classmethod
    def from_api(cls, subject: Any, body: dict[str, Any]) -> Self:
        return cls(subject, {**body, "again": body["password"]})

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
    api_fields = {"opponent": Text(max_length=150, help_text="A username, or an account's id.")}

    opponent = forms.ChoiceField(widget=forms.RadioSelect)

    def __init__(self, subject: Account, data: Any = None) -> None:
        super().__init__(subject, data)
        choices = [
            (rivalry.opponent.id, f"{rivalry.opponent}: {rivalry.games} rated, {rivalry.thrown} thrown")
            for rivalry in rivalries(subject.id)
        ]
        self.offer("opponent", choices)

    @classmethod
    def from_api(cls, subject: Any, body: dict[str, Any]) -> Self:
        named = account_called(body["opponent"])
        return cls(subject, {**body, "opponent": named.id} if named else body)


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

    @classmethod
    def from_api(cls, subject: Any, body: dict[str, Any]) -> Self:
        return cls(subject, {**model_to_dict(subject), **body})

    def clean(self) -> dict[str, Any]:
        """Only what was changed on this form, so that it undoes nothing that was set since it was opened."""
        return {name: value for name, value in self.cleaned_data.items() if name in self.changed_data}

    def clean_announcement(self) -> str:
        return " ".join(self.cleaned_data["announcement"].split())


class InviteForm(ReasonForm):
    uses = forms.IntegerField(min_value=1, max_value=MAX_USES, initial=1, help_text="How many it admits.")


class WithdrawInviteForm(ReasonForm):
    invite = forms.ModelChoiceField(working_codes().order_by("-id"), label="Code", help_text="By its number.")
