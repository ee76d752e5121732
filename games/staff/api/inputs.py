"""An action's form as the API's input. The input checks the JSON's types, and the form all the rest."""

from functools import cache
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS

from core.api.inputs import MAX_ERRORS, Choice, Flag, Input, Moment, Text, WholeNumber
from core.problems import FieldError, Problem, bad_input
from games.staff.forms import ReasonForm


@cache
def input_for(form: type[ReasonForm], *, partial: bool = False) -> type[Input]:
    """With `partial`, only the reason is needed."""
    fields = {
        name: _field(field, required=field.required and (name == "reason" or not partial))
        for name, field in form.base_fields.items()
        if name not in form.api_fields
    }
    fields |= {name: field for name, field in form.api_fields.items() if field is not None}
    fields["dry_run"] = Flag(default=False, help_text="Say what would happen, and change nothing.")
    return type(form.__name__.removesuffix("Form") + "Input", (Input,), fields)


def _field(field: forms.Field, *, required: bool) -> Any:
    common: dict[str, Any] = {"required": required, "help_text": str(field.help_text) or None}
    match field:
        case forms.BooleanField():
            return Flag(**common)
        case forms.IntegerField():
            common |= {"min_value": field.min_value, "max_value": field.max_value}
            return WholeNumber(**common)
        case forms.DateTimeField():
            return Moment(**common)
        case forms.ModelChoiceField(queryset=rows, to_field_name=None) if rows is not None and (
            rows.model._meta.auto_field
        ):
            return WholeNumber(**common)
        case forms.ModelChoiceField():
            return Text(**common)
        case forms.ChoiceField() if choices := [value for value, _ in field.widget.choices]:
            return Choice(choices, grows=True, **common)
        case forms.CharField():
            common |= {"max_length": field.max_length, "allow_blank": not field.required}
            return Text(trim_whitespace=field.strip, **common)
    raise TypeError(f"Give a {type(field).__name__} its place in the form's `api_fields`.")


def values_of(form: ReasonForm) -> dict[str, Any]:
    """The action's arguments, or a 422 that lists what is wrong."""
    if form.is_valid():
        return form.cleaned_data
    errors: list[FieldError] = []
    for name, faults in form.errors.as_data().items():
        field = "" if name == NON_FIELD_ERRORS else name
        for fault in faults:
            if isinstance(fault.__cause__, Problem):
                errors += fault.__cause__.errors
            else:
                errors += [
                    FieldError(field=field, code=fault.code or "invalid", detail=each)
                    for each in fault.messages
                ]
    raise bad_input(errors[:MAX_ERRORS])
