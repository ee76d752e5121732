"""`seabattle-verify` on sound records, from wherever they come."""

import codecs
import gzip
import io
import json
import re
import tracemalloc
from itertools import repeat

import pytest
from seabattle_client._verify.command import main
from seabattle_client._verify.documents import documents

from games.engine.state import Reason
from tests.client.records import ENDINGS, classic
from tests.support.players import firing, ok


def indented(text, **style):
    return json.dumps(json.loads(text), **{"indent": 2, **style})


def through_powershell(text):
    """ConvertFrom-Json reads times as dates, which are written back in the local zone with fewer zeros."""
    return re.sub(r'(\.\d\d*?)0*Z"', r'\1+00:00"', indented(text, separators=(",", ":  ")))


SAVES = {
    "as sent": str.encode,
    "Notepad": lambda text: indented(text).replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell's >": lambda text: (text + "\r\n").encode("utf-16"),
    "PowerShell's JSON": lambda text: through_powershell(text).encode("utf-16"),
    "big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "sorted, with tabs": lambda text: indented(text, indent="\t", sort_keys=True).encode(),
    "old Mac": lambda text: indented(text).replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n\n  {text}  \n\n".encode(),
    "whole numbers as floats": lambda text: json.dumps(json.loads(text, parse_int=float)).encode(),
    "in a list": lambda text: f"[{text}]".encode(),
}


@pytest.fixture
def verify(capsys, tmp_path):
    def run(source, *options):
        if isinstance(source, bytes):
            (tmp_path / "a record.json").write_bytes(source)
            source = str(tmp_path / "a record.json")
        status = main([source, *options])
        return status, "".join(capsys.readouterr())

    return run


def test_the_endings_here_are_all_that_there_are():
    assert {reason for _, reason in ENDINGS.values()} == set(Reason)


@pytest.mark.parametrize("name", ENDINGS)
def test_every_ending_is_accepted_however_it_was_saved(ada, bob, verify, name):
    play, reason = ENDINGS[name]
    game = play(ada, bob)
    text = ada.get(f"/games/{game}/record").text
    for how, save in SAVES.items():
        status, output = verify(save(text))
        assert (status, output.startswith(f"OK {game}: "), f"({reason})" in output) == (0, True, True), (
            f"{how}: {output}"
        )


def test_a_record_is_read_from_standard_input_or_any_of_its_games_addresses(web, verify, monkeypatch):
    ada, bob = web.api.account("ada"), web.api.guest()
    game = classic(ada, bob)
    sound = (0, f"OK {game}: ada beat a guest (sunk), 33 shots\n")
    for path in (
        f"/api/v1/games/{game}",
        f"/api/v1/games/{game}/record/",
        f"/#/games/{game}",
        f"/#/games/{game}/replay",
    ):
        assert verify(web.url + path) == sound
    assert verify(f"{web.url}/api/v1/players/ada/records") == sound
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(ada.get(f"/games/{game}/record").content)))
    assert verify("-") == sound

    private = firing(ada, bob, visibility="private")
    address = f"{web.url}/api/v1/games/{private}"
    assert "only once it has ended" in verify(address, "--token", ada.token)[1]
    kept = ada.look(private)["players"][1]["fleet_commitment"]
    ok(ada.act(private, "leave"))
    assert verify(address)[0] == 2
    assert verify(address, "--token", ada.token, "--commitment", kept.upper())[0] == 0
    assert verify(f"{web.url}/#/games/{game}", "--commitment", kept)[0] == 1
    classic(ada, bob)
    status, said = verify(f"{web.url}/api/v1/players/ada/records", "--commitment", kept)
    assert (status, "belongs to one game" in said, "WRONG" in said) == (2, True, False)


def test_an_export_gets_a_verdict_for_each_record(ada, bob, verify):
    text = ada.get(f"/games/{classic(ada, bob)}/record").text.strip()
    forged = text.replace('"result":"hit"', '"result":"miss"', 1)
    status, output = verify("\n".join([text, forged, text, text[:5000]]).encode())
    assert [line.split()[0] for line in output.splitlines()] == ["OK", "WRONG", "OK", "2", "Cannot"]
    assert "after record 3: the JSON is cut short" in output
    assert status == 1


def test_documents_are_read_across_any_break_and_one_at_a_time():
    document = {"format": 1, "values": [True, None, -12.5, 'a "quoted" \\ é word'] * 3}
    saved = (json.dumps(document) + "\n").encode("utf-16-le") * 2
    assert list(documents(saved[at : at + 1] for at in range(len(saved)))) == [document] * 2

    tracemalloc.start()
    try:
        count = sum(1 for _ in documents(repeat(json.dumps({"filler": "x" * 20_000}).encode(), 1000)))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (count, peak < 2_000_000) == (1000, True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "holds no record"),
        (b"<html>", "starts with: <html>"),
        (b"\x1b[2J", r"starts with: \x1b[2J"),
        (b'{"format": "\xff"}', "not UTF-8 text (invalid start byte)"),
        ('{"format": 1}'.encode("utf-16")[:-1], "not UTF-16-LE text (truncated data)"),
        (b'```json\n{"format": 1}\n```\n', "starts with: ```json"),
        (b'HTTP/1.1 200 OK\r\n\r\n{"format": 1}', "starts with: HTTP/1.1 200 OK"),
        ("{\u201cformat\u201d: 1}".encode(), "double quotes) near: {\u201cformat\u201d"),
        ('{\xa0"format": 1}'.encode(), r"near: {\xa0"),
        (b'{"for\r\nmat": 1, "game": {}}', r'Invalid control character at) near: {"for\r\nmat'),
        (b'{"format": 2}\n\x1a', r"after record 1: a record is JSON, but this starts with: \x1a"),
        ('{"format": 2}'.encode("utf-8-sig") * 2, r"starts with: \ufeff"),
        (b'{"format": 1, "ga\n', 'cut short after: {"format": 1, "ga'),
        (b'{"format": 1,}', "not JSON"),
        (b'{"format": 1, "format": 1}', 'the field "format" twice'),
        (b'{"format": 2}', "knows only 1"),
        (b'{"code": "not_found", "detail": "No such game."}', "not a record: No such game."),
        (b'{"id": "x", "players": []}', "Add /record"),
        (b'"words"', "not a record"),
        (b'{"a":' * 100_000, "nested too deeply"),
        (gzip.compress(b"{}"), "Unpack it"),
        ("/no/such/file", "No such file"),
        ("http://", "not a server's address"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_checked_is_said_plainly(verify, content, words):
    status, output = verify(content)
    assert (status, words in output) == (2, True), output
