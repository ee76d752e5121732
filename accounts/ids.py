"""Opaque, unguessable ids: twelve letters and digits, 71 bits from the system's secure source."""

import secrets
import string

ID_LENGTH = 12


def new_id() -> str:
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(ID_LENGTH))
