"""A sandbox takes none of a real service's settings, so it can never reach that service's data or mail."""

import os

# These say where programs come from, and which private addresses a builder's webhooks may have.
KEPT = ("SEABATTLE_CACHE", "SEABATTLE_DOWNLOAD", "SEABATTLE_WEBHOOK_NETWORKS")
FORGOTTEN = ("DATABASE_URL", "REDIS_URL", "SECRET_KEY", "EMAIL_", "SEABATTLE_")
# From before anything was changed, for the program that `check-client` runs.
AS_GIVEN = dict(os.environ)


def uses_a_sandbox(arguments: list[str]) -> bool:
    return arguments[:1] == ["check_client"] or (arguments[:1] == ["serve"] and "--sandbox" in arguments)


def forget_the_service() -> None:
    for name in list(os.environ):
        if name.startswith(FORGOTTEN) and name not in KEPT:
            del os.environ[name]
