"""The filters that every list of games and every export takes."""

import re
from datetime import UTC, date, datetime, time
from typing import Any

from rest_framework import serializers

from accounts.models import Account
from core.api.inputs import Choice, Input, Text
from core.problems import bad_field
from games.engine.rules import RULESETS
from games.queries.lists import GameFilter

# Stricter than `datetime.fromisoformat`, which reads some Unix times as dates of the 18th century.
_MOMENT = re.compile(
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)"
    r"(?:[T ](?P<clock>\d\d:[\d:.,]++) *(?:Z|UTC|(?P<sign>[+-])?(?P<offset>\d\d(?::?\d\d)?))?)?"
)
_YEAR_LAST = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d")


class Moment(Text):
    """A date or a time. A date alone means `time_of_day` on it."""

    default_error_messages = {
        "invalid": "Give a date like 2026-01-31, or a time like 2026-01-31T18:30:00Z.",
        "ambiguous_date": "{typed} is ambiguous, since some put the day first and some the month. "
        "Write year-month-day, like 2026-01-31.",
    }

    def __init__(self, time_of_day: time, **kwargs: Any) -> None:
        super().__init__(required=False, **kwargs)
        self.time_of_day = time_of_day
        self.validators = []

    def to_internal_value(self, data: Any) -> Any:
        text = super().to_internal_value(data).upper()
        if _YEAR_LAST.match(text):
            self.fail("ambiguous_date", typed=text[:10])
        found = _MOMENT.fullmatch(text)
        if found is None:
            self.fail("invalid")
        # An offset has no sign when its `+` was not escaped in the address, and so arrived as a space.
        zone = f"{found['sign'] or '+'}{found['offset'] or '00'}"
        try:
            day = date(int(found["year"]), int(found["month"]), int(found["day"]))
            clock = time.fromisoformat(f"{found['clock'] or self.time_of_day}{zone}")
            return datetime.combine(day, clock).astimezone(UTC)
        except (ValueError, OverflowError):
            self.fail("invalid")


class FilterQuery(Input):
    ruleset = Choice(list(RULESETS), required=False)
    since = Moment(
        time.min,
        help_text="Games whose `created_at` is this or later: a date like `2026-01-31`, or a time like "
        "`2026-01-31T18:30:00+01:00`. With no zone it is in UTC.",
    )
    until = Moment(time.max, help_text="Games whose `created_at` is this or earlier. A date means all of it.")
    ranked = serializers.BooleanField(required=False, help_text="Only ranked games, or only the others.")
    opponent = Text(
        required=False, max_length=150, help_text="A username: only games with that player, who must exist."
    )


def game_filter(query: dict[str, Any]) -> GameFilter:
    since, until, name = query.get("since"), query.get("until"), query.get("opponent")
    if since and until and until < since:
        raise bad_field("until", "conflict", "This is before `since`, so no game could match. Swap them.")
    opponent = Account.objects.named(name) if name else None
    if name and opponent is None:
        raise bad_field("opponent", "unknown_player", "There is no player of that name.")
    return GameFilter(
        status=query.get("status"),
        ruleset=query.get("ruleset"),
        since=since,
        until=until,
        ranked=query.get("ranked"),
        opponent_id=opponent.id if opponent else None,
    )
