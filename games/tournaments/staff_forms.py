"""What staff are asked before an action on a tournament."""

from typing import Any, cast

from django import forms
from django.db.models import Q

from accounts.models import Account
from games.engine.rules import Timer
from games.models import Entrant, Match, Tournament, Withdrawal
from games.models.tournaments import (
    MAX_DESCRIPTION_LENGTH,
    MAX_NAME_LENGTH,
    MAX_REASON_LENGTH,
    NextRound,
    SittingOut,
)
from games.staff.forms import ReasonForm
from games.tournaments.actions.settings import TournamentRequest
from games.tournaments.api.settings import MAX_MINUTES, MAX_ROUNDS

# An arena may have thousands.
MATCHES_OFFERED = 512


class EntrantField(forms.ModelChoiceField[Entrant]):
    def label_from_instance(self, entrant: Entrant) -> str:
        return str(entrant.account)


class EntrantForm(ReasonForm):
    among = Q(withdrawal=None)
    entrant = EntrantField(Entrant.objects.none(), to_field_name="account_id")

    def __init__(self, subject: Tournament, data: Any = None) -> None:
        super().__init__(subject, data)
        offered = subject.entrants.filter(self.among).select_related("account")
        cast(EntrantField, self.fields["entrant"]).queryset = offered.order_by("account__username")


class PlayingForm(EntrantForm):
    among = Q(withdrawal=None, sitting_out=None)


class SittingOutForm(EntrantForm):
    among = Q(sitting_out__in=[SittingOut.MISSED, SittingOut.ORGANISER])


class RemovedForm(EntrantForm):
    among = Q(withdrawal=Withdrawal.REMOVED)


class NoteForm(ReasonForm):
    note = forms.CharField(max_length=MAX_REASON_LENGTH, required=False, help_text="The players see this.")


class ResumeForm(ReasonForm):
    replay_missed = forms.BooleanField(required=False, label="Play this round's missed games again")


class RoundForm(ReasonForm):
    number = forms.IntegerField(min_value=1, label="Round to go back to")

    def __init__(self, subject: Tournament, data: Any = None) -> None:
        super().__init__(subject, data)
        self.initial["number"] = subject.round if subject.ended_at else subject.round - 1


class MatchForm(ReasonForm):
    match = forms.ChoiceField()

    def __init__(self, subject: Tournament, data: Any = None) -> None:
        super().__init__(subject, data)
        self.entrants = {
            entrant.seed: entrant.account for entrant in subject.entrants.select_related("account")
        }
        offered = subject.matches.filter(round=subject.round, players__len=2)
        choices = [
            (match.id, self._label(match)) for match in offered.order_by("-position")[:MATCHES_OFFERED]
        ]
        cast(forms.ChoiceField, self.fields["match"]).choices = choices[::-1]

    def _label(self, match: Match) -> str:
        return " v ".join(str(self.entrants[seed]) for seed in match.players)


class ReplayForm(NoteForm, MatchForm):
    pass


class ResultForm(NoteForm, MatchForm):
    winner = forms.ChoiceField(
        choices=[("0", "The first named"), ("1", "The second named"), ("level", "Level")]
    )

    def clean(self) -> dict[str, Any]:
        """The winner becomes an account's id, or None."""
        chosen = self.cleaned_data
        if "match" in chosen and "winner" in chosen:
            players, place = Match.objects.get(id=chosen["match"]).players, chosen["winner"]
            chosen["winner"] = None if place == "level" else self.entrants[players[int(place)]].id
        return chosen


class SettingsForm(ReasonForm):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    description = forms.CharField(
        max_length=MAX_DESCRIPTION_LENGTH, required=False, widget=forms.Textarea({"rows": 3})
    )
    timer = forms.ChoiceField(
        choices=[(timer.value, timer.value) for timer in Timer if timer is not Timer.OFF]
    )
    next_round = forms.ChoiceField(choices=NextRound)
    rounds = forms.IntegerField(min_value=1, max_value=MAX_ROUNDS, required=False, help_text="Of a Swiss.")
    minutes = forms.IntegerField(min_value=1, max_value=MAX_MINUTES, required=False, help_text="Of an arena.")

    def __init__(self, subject: Tournament, data: Any = None) -> None:
        super().__init__(subject, data)
        present = TournamentRequest.of(subject)
        self.initial.update(present.columns(), timer=present.options.timer.value)


class OrganiserForm(ReasonForm):
    account = forms.CharField(label="Username", max_length=150)

    def clean_account(self) -> Account:
        account = Account.objects.named(self.cleaned_data["account"])
        if account is None:
            raise forms.ValidationError("There is no player of that name.")
        return account
