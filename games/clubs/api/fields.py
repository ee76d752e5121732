"""Names, as people paste them."""

import re
from typing import Any
from unicodedata import normalize

from accounts.models import MAX_NAME_LENGTH
from core.api.inputs import Line

# Marks that turn the text around them round, or that only take up room. Joiners stay: Persian needs them.
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


class Name(Line):
    """In any script."""

    default_error_messages = {
        "no_letter": "A name needs a letter or a digit.",
        "garbled": "A letter of this name was lost on the way. Save the list as UTF-8, or paste it.",
    }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_NAME_LENGTH, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        name = super().to_internal_value(
            normalize("NFC", _INVISIBLE.sub("", data)) if isinstance(data, str) else data
        )
        if "\ufffd" in name:
            self.fail("garbled")
        if not any(map(str.isalnum, name)):
            self.fail("no_letter")
        return name
