"""A token kept between runs, so that each start need not make another."""

import tempfile
from pathlib import Path


def read_token(path: Path) -> str | None:
    try:
        return path.read_text("utf-8-sig").strip() or None
    except FileNotFoundError:
        return None


def write_token(path: Path, token: str | None) -> None:
    if token is None:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A temporary file is its owner's alone from the start, and the rename leaves no half of a token.
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        file.write(token + "\n")
    Path(file.name).replace(path)
