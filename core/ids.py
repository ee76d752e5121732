"""Ids, and hashes that stand in for secrets and names."""

import secrets
import string
from hashlib import sha256

ID_LENGTH = 12


def new_id() -> str:
    """Opaque and unguessable: 71 bits from the system's secure source."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(ID_LENGTH))


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
