"""Opaque, unguessable ids: twelve letters and digits, 71 bits from the system's secure source."""

import secrets
import string

ID_LENGTH = 12
ID_PATTERN = f"[A-Za-z0-9]{{{ID_LENGTH}}}"


def new_id() -> str:
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(ID_LENGTH))
