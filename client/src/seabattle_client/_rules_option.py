"""`--rules`, which `seabattle-play` and `seabattle-bot` share: JSON on the command line, or a file of it."""

import json
import reprlib
from pathlib import Path
from typing import Any

from seabattle_client._rulesets import fold

EXAMPLE = '{"shots": 3}'
RULES_HELP = f"house rules as in the API, such as '{EXAMPLE}', or a file that has them"
LARGEST_FILE = 100_000


def read_rules_option(ruleset: str | None, given: str | None) -> tuple[str, dict[str, Any] | None]:
    """The ruleset and the changes to it. They may be wrapped as in a request: `{"ruleset":, "rules":}`."""
    if given is None:
        return ruleset or "classic", None
    rules = _read_json(given)
    if isinstance(rules, dict) and rules and rules.keys() <= {"ruleset", "rules"}:
        named = rules.get("ruleset")
        if named is not None and ruleset and fold(str(named)) != fold(ruleset):
            raise ValueError(f"--ruleset is {ruleset}, but --rules has the ruleset {named}. Give only one.")
        ruleset, rules = ruleset if named is None else str(named), rules.get("rules", {})
    if not isinstance(rules, dict):
        raise ValueError(f"--rules takes a JSON object, such as {EXAMPLE}, and not {reprlib.repr(rules)}.")
    return ruleset or "classic", rules


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object's fields. Python's own reader would silently keep the last of two with one name."""
    if len(fields := dict(pairs)) < len(pairs):
        names = [name for name, _ in pairs]
        raise ValueError(f"The field {max(fields, key=names.count)!r} is given twice.")
    return fields


def _read_json(given: str) -> Any:
    inline = given.lstrip().startswith(("{", "["))
    source = "--rules" if inline else given
    try:
        return json.loads(given if inline else _content(given), object_pairs_hook=without_repeats)
    except OSError as error:
        raise ValueError(f"--rules is neither a JSON object nor a file: {given}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise ValueError(f"{source} is not {error.encoding.upper()} text. Save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        culprit = error.doc[error.pos : error.pos + 1]
        found = (
            f"Found {repr(culprit) if culprit else 'the end'} at line {error.lineno}, column {error.colno}."
        )
        # The shells of Windows take the double quotes out of an argument.
        advice = " If your shell drops quotes, use a file." if inline and '"' not in given else ""
        raise ValueError(f"{source} is not JSON ({error.msg}). {found}{advice}") from None
    except RecursionError:
        raise ValueError(f"{source} is nested too deeply to be rules.") from None


def _content(name: str) -> bytes:
    with Path(name).expanduser().open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise ValueError(f"{name} is too large to be rules.")
    return content
