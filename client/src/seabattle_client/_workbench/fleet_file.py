"""`--fleets`: fleets in JSON, one after another or all in one list, as the server's `arena` takes them.

A game's record may stand in place of a fleet.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

from seabattle_client._offline.fleets import EXAMPLE, Fleet, read_fleet
from seabattle_client._rules_option import without_repeats
from seabattle_client._rulesets import RULESETS, Ruleset
from seabattle_client._workbench.real_games import RealGame, is_record, read_record

# A comment, or the first character of a JSON value.
_NEXT = re.compile(r"(?:#|//)[^\r\n]*|(?P<value>[^ \t\r\n])")


def read_fleet_file(name: str, rules: Ruleset) -> list[Fleet | RealGame]:
    source = "Standard input" if name == "-" else name
    try:
        content = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        return _fleets(content.decode(json.detect_encoding(content)), rules)
    except OSError as error:
        raise ValueError(f"Cannot read {name}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise ValueError(f"{source}: this is not {error.encoding.upper()} text. Save it as UTF-8.") from None
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None


def _fleets(text: str, rules: Ruleset) -> list[Fleet | RealGame]:
    fleets, read_to, decoder = [], 0, json.JSONDecoder(object_pairs_hook=without_repeats)
    while found := _NEXT.search(text, read_to):
        read_to, which = found.end(), ""
        if not found["value"]:
            continue
        try:
            value, read_to = decoder.raw_decode(text, found.start())
            if not (isinstance(value, list) and value and all(map(_could_be_a_fleet, value))):
                fleets.append(_fleet(value, rules))
                continue
            for number, each in enumerate(value, 1):
                which = f", fleet {number}"
                fleets.append(_fleet(each, rules))
        except json.JSONDecodeError as error:
            where, culprit = f"line {error.lineno}, column {error.colno}", text[error.pos : error.pos + 1]
            found_there = repr(culprit) if culprit else "the end of the file"
            raise ValueError(f"{where}: not JSON ({error.msg}). Found {found_there}.") from None
        except (ValueError, RecursionError) as error:
            raise ValueError(f"line {len(text[: found.end()].splitlines())}{which}: {error}") from None
    if not fleets:
        raise ValueError(f"there is no fleet in it. Write each as a list of ships, such as {EXAMPLE}.")
    return fleets


def _could_be_a_fleet(value: Any) -> bool:
    return "ships" in value or is_record(value) if isinstance(value, dict) else isinstance(value, list)


def _fleet(value: Any, rules: Ruleset) -> Fleet | RealGame:
    if is_record(value):
        return read_record(value)
    try:
        return read_fleet(value, rules)
    except ValueError as error:
        for other in RULESETS.values():
            try:
                read_fleet(value, other)
            except ValueError:
                continue
            raise ValueError(f"{error} For these ships, use --ruleset {other.name}.") from None
        raise
