"""Why a file cannot be run in the way that it was named. The system's own errors blame the wrong thing."""

import codecs
import errno
import os
import shlex
import shutil
from pathlib import Path

HEAD_BYTES = 4096
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def why_not_started(program: str, error: OSError) -> str:
    """For the first word of an `exec:` command."""
    found = shutil.which(program)
    path = Path(found or program)
    head = _head(path)
    if not found and not os.path.dirname(program):  # noqa: PTH120  (Path would drop a leading "./".)
        if os.path.isfile(path):  # noqa: PTH113  (Path raises on an overlong name.)
            return f"{program} is not on the PATH. For the file in this folder, write {_as_program(program)}"
        return f"there is no program {program} on the PATH."
    if os.path.isdir(path):  # noqa: PTH112
        return f"{program} is a folder."
    if error.errno == errno.EACCES and not found and head:
        return f"{program} is not executable. Run: chmod +x {shlex.quote(program)}"
    if flaw := _flaw_of_script(head):
        return f"{program} {flaw}"
    if error.errno == errno.ENOEXEC and b"\0" not in head:
        return f'{program} has no #! line. Add one, or name its interpreter: "exec:COMMAND {program}".'
    if error.errno in (errno.ENOEXEC, errno.ENOENT) and b"\0" in head:
        return f"{program} was built for another kind of system. Compile it on this one."
    return f"{error.strerror}: {program}."


def windows_line_ends(program: str) -> str | None:
    """Looked for before starting, since `#!/usr/bin/env bash` does start, and fails in its own words."""
    first_line = _head(Path(shutil.which(program) or program)).partition(b"\n")[0]
    # After an option, as in `env -S python3 -u`, the interpreter may well ignore the carriage return.
    if first_line.startswith(b"#!") and first_line.endswith(b"\r") and b" -" not in first_line:
        return f"{program} has Windows line ends (CRLF), which break its #! line. Save it with LF line ends."
    return None


def why_not_python(name: str, path: Path) -> str | None:
    head, suffix = _head(path), path.suffix.lower()
    if head.startswith(_UTF_16) and suffix in (".py", ".pyw", ".txt", ""):
        return f"{name} is saved as UTF-16, which Python cannot read. Save it as UTF-8."
    first_line = head.partition(b"\n")[0]
    other_script = first_line.startswith(b"#!") and not any(word in first_line for word in (b"py", b"uv"))
    if b"\0" in head or (other_script and suffix not in (".py", ".pyw") and os.access(path, os.X_OK)):
        return f"{name} is not a Python file. To run it as a program, write {_as_program(name)}"
    if suffix not in (".py", ".pyw", ".txt", "") or (other_script and not suffix):
        example = f"node {name}" if suffix in (".js", ".mjs", ".cjs") else f"COMMAND {name}"
        return f'{name} is not a Python file. Give its command, in quotes: "exec:{example}".'
    return None


def _flaw_of_script(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF8, *_UTF_16)):
        return "starts with a byte order mark, which hides its #! line. Save it as UTF-8 without one."
    words = head[2:].partition(b"\n")[0].decode(errors="replace").split()
    if head.startswith(b"#!") and words and not shutil.which(words[0]):
        return f"asks for {words[0]} in its #! line, and there is no such program."
    return None


def _as_program(name: str) -> str:
    command = f"exec:{name if os.path.dirname(name) else os.path.join(os.curdir, name)}"  # noqa: PTH118, PTH120
    return f'"{command}"' if " " in command else command


def _head(path: Path) -> bytes:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return file.read(HEAD_BYTES)
    except OSError:
        pass
    return b""
