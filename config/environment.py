"""Reading settings from the environment, with a sentence for each that is wrong."""

import os
import re
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import redis
from django.core.exceptions import ImproperlyConfigured
from environ import Env

MAY_BE_IN_A_FILE = ("DATABASE_URL", "EMAIL_URL", "REDIS_URL", "SECRET_KEY", "SEABATTLE_METRICS_TOKEN")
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


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(word, strict=False) for word in words(name)]
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} must list networks like 10.0.0.0/8, not {text(name)!r}."
        ) from None


def site_url(name: str) -> str:
    url = text(name).rstrip("/")
    if url and not re.fullmatch(r"https?://[\w.:\[\]-]+", url, re.ASCII):
        raise ImproperlyConfigured(
            f"{name} must be like https://play.example.org, with no path, not {url!r}."
        )
    return url


def mail_server(folder: Path) -> dict[str, Any]:
    """Django's settings for EMAIL_URL. With none, each mail is a file in the folder."""
    if not (url := text("EMAIL_URL")):
        return {
            "EMAIL_BACKEND": "accounts.mail.files.FileForEach",
            "EMAIL_FILE_PATH": folder,
        }
    # The library's own error may quote the password.
    with suppress(ValueError, ImproperlyConfigured):
        found: dict[str, Any] = Env.email_url_config(url)
        if url.startswith("smtp") and found["EMAIL_HOST"]:
            usual_port = 465 if found.get("EMAIL_USE_SSL") else 587 if found.get("EMAIL_USE_TLS") else 25
            return found | {"EMAIL_PORT": found["EMAIL_PORT"] or usual_port}
    raise ImproperlyConfigured(
        "EMAIL_URL must be like smtp+tls://user:password@host:587, smtp+ssl://host:465 or smtp://host:25. "
        "In a name or password, write @ / ? # % as %40 %2F %3F %23 %25."
    )
