"""An example of each operation, for the schema."""

from accounts.mail.api import REQUESTED
from core.api.examples import ANNE, LOGIN, Example


def examples() -> dict[str, Example]:
    address, token = "anne@example.org", f"{ANNE.id}.1wTz4k.{'x' * 43}"
    return {
        "get_email": Example(reply={"email": address, "pending": None}),
        "set_email": Example(
            {"email": address, "password": LOGIN["password"]}, {"email": None, "pending": address}
        ),
        "remove_email": Example({"password": LOGIN["password"]}),
        "confirm_email": Example({"token": token}),
        "request_password_reset": Example({"email": address}, REQUESTED),
        "reset_password": Example(
            {"token": token, "password": "a new passphrase"}, {"username": ANNE.username}
        ),
    }
