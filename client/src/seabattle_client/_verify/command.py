"""`seabattle-verify`."""

import argparse
import io
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import islice
from typing import Any

from seabattle_client._printable import printable
from seabattle_client._verify.documents import chunks_of, documents
from seabattle_client._verify.nodes import Unreadable
from seabattle_client._verify.record import verify_record
from seabattle_client.errors import BadRecord, SeaBattleError

SOUND, WRONG, UNCHECKED, INTERRUPTED = 0, 1, 2, 130
ONE_GAME = "a commitment belongs to one game, so give only that game's record with --commitment"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="seabattle-verify",
        description="Check the records of ended Sea Battle games, and name the first thing wrong in each.",
        epilog="Exits with 0 if all are sound, 1 if any is wrong, and else 2 if any could not be checked.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=version("seabattle-client"))
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="FILE_OR_URL",
        help="a record or an export, a game's address, or - for standard input",
    )
    parser.add_argument(
        "--commitment",
        action="append",
        default=[],
        metavar="HASH",
        help="a fleet_commitment that you kept from before the first shot; may be given twice, for one game",
    )
    parser.add_argument("--token", help="a player's token, to fetch a private game")
    asked = parser.parse_args(arguments)
    if asked.commitment and len(asked.sources) > 1:
        parser.error(ONE_GAME)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        verdicts = Counter(
            verdict for source in asked.sources for verdict in _check(source, asked.commitment, asked.token)
        )
    except (KeyboardInterrupt, BrokenPipeError):
        return INTERRUPTED
    if verdicts.total() > 1:
        print(f"{verdicts[SOUND]} sound, {verdicts[WRONG]} wrong, {verdicts[UNCHECKED]} not checked")
    return WRONG if verdicts[WRONG] else UNCHECKED if verdicts[UNCHECKED] else SOUND


def _check(source: str, commitments: list[str], token: str | None) -> Iterator[int]:
    count = 0
    try:
        records: Iterable[Any] = documents(chunks_of(source, token))
        if commitments and len(records := list(islice(records, 2))) > 1:
            raise ValueError(ONE_GAME)
        for count, record in enumerate(records, 1):
            try:
                verify_record(record, commitments=commitments)
            except Unreadable as error:
                yield _unchecked(f"record {count} of {source}" if count > 1 else source, error)
            except BadRecord as fault:
                print(printable(f"WRONG {_name(record) or source}: {fault}"))
                yield WRONG
            else:
                print(printable(f"OK {_name(record)}: {_outcome(record)}"))
                yield SOUND
        if not count:
            yield _unchecked(source, "it holds no record")
    except BrokenPipeError:
        raise
    except (OSError, ValueError, SeaBattleError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        yield _unchecked(f"{source} after record {count}" if count else source, reason)


def _unchecked(what: str, why: object) -> int:
    print(printable(f"Cannot check {what}: {why}"), file=sys.stderr)
    return UNCHECKED


def _name(record: Any) -> object:
    return record["game"].get("id") if isinstance(record.get("game"), dict) else None


def _nameless(kind: object) -> str:
    return "the computer" if kind == "computer" else f"a {kind}"


def _outcome(record: Any) -> str:
    game = record["game"]
    names = {player["seat"]: player["username"] or _nameless(player["kind"]) for player in game["players"]}
    winner, reason = game["result"]["winner"], game["result"]["reason"]
    ending = "aborted" if winner is None else f"{names[winner]} beat {names[1 - winner]}"
    shots = sum(event["type"] == "shot_fired" for event in record["events"])
    return f"{ending} ({reason}), {shots} shot{'' if shots == 1 else 's'}"
