"""Reading settings from the environment, with a sentence for each that is wrong."""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import redis
from django.core.exceptions import ImproperlyConfigured

MAY_BE_IN_A_FILE = ("DATABASE_URL", "REDIS_URL", "SECRET_KEY", "SEABATTLE_METRICS_TOKEN")
_SWITCHES = dict.fromkeys(["on", "true", "yes", "1"], True) | dict.fromkeys(
    ["off", "false", "no", "0"], False
)


def read_secret_files() -> None:
    """`NAME_FILE` names a file that holds `NAME`, which wins if both are set."""
    for name in MAY_BE_IN_A_FILE:
        if (path := os.environ.get(f"{name}_FILE")) and not os.environ.get(name):
            try:
                os.environ[name] = Path(path).read_text(encoding="utf-8-sig").strip()
            except (OSError, UnicodeError) as error:
                raise ImproperlyConfigured(f"{name}_FILE cannot be read: {error}") from None


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def switch(name: str, default: str) -> bool:
    if (chosen := text(name, default).lower()) not in _SWITCHES:
        raise ImproperlyConfigured(f"{name} must be on or off, not {text(name)!r}.")
    return _SWITCHES[chosen]


def seconds(name: str, default: float) -> float:
    try:
        if 0 < (given := float(text(name, str(default)))) <= 24 * 3600:
            return given
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must be seconds, above 0 and at most a day, not {text(name)!r}.")


def redis_url() -> str:
    """The placeholder lets commands that need no Redis run."""
    url = text("REDIS_URL", "unix:///REDIS_URL-is-not-set")
    # The library's own error may quote the password.
    with suppress(ValueError, TypeError, redis.RedisError):
        redis.ConnectionPool.from_url(url).make_connection()
        parts = urlsplit(url)
        # It would take a path that is no number for database 0.
        if not parts.fragment and (parts.scheme == "unix" or int(parts.path.strip("/") or 0) >= 0):
            return url
    raise ImproperlyConfigured(
        "REDIS_URL must be like redis://:password@host:6379/0, rediss://host or unix:///path?db=0, with only "
        "redis-py's options after the ?. In a password, write / ? # % as %2F %3F %23 %25."
    )
