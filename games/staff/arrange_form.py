"""The pairs, rules and time of games that staff arrange."""

import re
from datetime import timedelta
from typing import Any, Self

from django import forms
from django.utils import timezone
from rest_framework import serializers

from accounts.models import Account, name_hash
from core.api.inputs import Choice, Flag, Moment, Text, read
from core.problems import Problem
from games.engine.rules import DEFAULT_RULESET, OPTIONS, RANKED, RULESETS, Timer
from games.lobby.api.tables import OptionsInput, chosen_options, require_two_players
from games.models import Visibility
from games.play.api.rules import ChoiceOfRules, chosen_ruleset
from games.staff.forms import FutureField, ReasonForm

# Their accounts are locked together.
MAX_PAIRS = 100
LATEST_START = timedelta(days=366)
_BETWEEN = re.compile(r"\s+vs?\.?\s+|\s+[-\u2013]\s+|[\s,;]+", re.I)
_OPTIONS = [name for name in OPTIONS if name != "computer"]


class Terms(ChoiceOfRules):
    options = OptionsInput(required=False, help_text="`GET /rulesets` has the defaults.")


class PairsField(forms.Field):
    """From lines of text, or from lists, to accounts."""

    widget = forms.Textarea({"rows": 8, "placeholder": "anne v mary"})

    def to_python(self, value: Any) -> list[tuple[Account, Account]]:
        if isinstance(value, str):
            lines = [line.replace('"', "").strip("\ufeff \t,;") for line in value.splitlines()]
            value = [_BETWEEN.split(line) for line in lines if line]
        pairs = value or []
        if len(pairs) > MAX_PAIRS:
            raise forms.ValidationError(f"Arrange at most {MAX_PAIRS} games at once.", "max_length")
        hashes = {name_hash(name) for pair in pairs for name in pair}
        known = {each.name_hash: each for each in Account.objects.filter(name_hash__in=hashes)}
        errors = []
        for number, pair in enumerate(pairs, 1):
            unknown = [name[:30] for name in pair if name_hash(name) not in known]
            if len(pair) != 2:
                errors.append(forms.ValidationError(f"Pair {number}: give two names.", "invalid"))
            elif unknown:
                why = f"Pair {number}: there is no player called {' or '.join(unknown)}."
                errors.append(forms.ValidationError(why, "unknown_player"))
        if errors:
            raise forms.ValidationError(errors)
        return [(known[name_hash(one)], known[name_hash(other)]) for one, other in pairs]


class RulesField(forms.JSONField):
    def prepare_value(self, value: Any) -> Any:
        """Django's would show an empty one as "null"."""
        return "" if value is None else super().prepare_value(value)


def _option(name: str) -> forms.ChoiceField:
    choices = [(each.value, each.value) for each in OPTIONS[name].choices if each is not Timer.OFF]
    return forms.ChoiceField(required=False, choices=[("", "as the ruleset has it"), *choices])


class ArrangeForm(ReasonForm):
    api_fields = {
        "pairs": serializers.ListField(
            child=serializers.ListField(child=Text(max_length=150), min_length=2, max_length=2),
            allow_empty=False,
            max_length=MAX_PAIRS,
            help_text="Two usernames each, by seat.",
        ),
        **Terms._declared_fields,
        **dict.fromkeys(_OPTIONS),
        "starts_at": Moment(required=False, allow_null=True, help_text="By default, now."),
        "rated": Flag(default=False),
        "visibility": Choice(Visibility.values, default=Visibility.PUBLIC.value),
    }

    pairs = PairsField(help_text="One to a line. The first name has seat 0. Two columns can be pasted.")
    ruleset = forms.CharField(
        required=False,
        widget=forms.Select(choices=[(name, name) for name in RULESETS]),
        initial=DEFAULT_RULESET,
    )
    rules = RulesField(
        label="House rules",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text='If any, as the API takes them, like {"board": {"columns": 8, "rows": 8}}.',
    )
    vars().update({name: _option(name) for name in _OPTIONS})
    starts_at = FutureField(label="Start (UTC)", required=False, help_text="With none, they start now.")
    rated = forms.BooleanField(required=False)
    visibility = forms.ChoiceField(
        required=False, choices=Visibility.choices, initial=Visibility.PUBLIC.value, widget=forms.RadioSelect
    )

    @classmethod
    def from_api(cls, subject: Any, body: dict[str, Any]) -> Self:
        form = cls(subject, body)
        form.options = body.get("options", {})
        return form

    def __init__(self, subject: Any, data: Any = None) -> None:
        super().__init__(subject, data)
        self.options: dict[str, str] = {}

    def clean_starts_at(self) -> Any:
        starts_at = self.cleaned_data["starts_at"]
        if starts_at and starts_at > timezone.now() + LATEST_START:
            raise forms.ValidationError("Give a time within a year.", "too_late")
        return starts_at

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        given = self.cleaned_data
        options = self.options | {name: word for name in _OPTIONS if (word := given.pop(name))}
        asked = {"ruleset": given.pop("ruleset") or None, "rules": given["rules"], "options": options}
        try:
            terms = read(Terms, asked)
            ruleset = chosen_ruleset(terms)
            given["options"] = chosen_options(terms, ruleset.rules, ruleset.against_player)
            require_two_players(given["options"])
        except Problem as problem:
            raise forms.ValidationError(problem.detail, problem.errors[0]["code"]) from problem
        given |= {"rules": ruleset.rules, "visibility": given["visibility"] or Visibility.PUBLIC.value}
        if given["rated"] and (why := _why_not_rated(given)):
            self.add_error("rated", forms.ValidationError(why, "conflict"))
        return given


def _why_not_rated(given: dict[str, Any]) -> str | None:
    if given["rules"].name not in RANKED:
        return f"Only {' and '.join(RANKED)} have ratings."
    if given["options"].slow:
        return "Slow games are casual."
    return (
        None if given["visibility"] == Visibility.PUBLIC else "A rated game must be public, as ratings are."
    )
