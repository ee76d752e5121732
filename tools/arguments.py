"""Kinds of command-line argument that the tools share."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from urllib.parse import urlsplit


def between(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most:
            raise ArgumentTypeError(f"must be from {least} to {most}")
        return value

    return number


def service_url(text: str) -> str:
    url = (text if "//" in text else f"http://{text}").rstrip("/").removesuffix("/api/v1")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ArgumentTypeError("must be like http://127.0.0.1:8000")
    return url
