"""The committed schema is the contract. `manage.py spectacular` writes it: see docs/developing/README.md."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from core.problems import CODES
from tests.support.contract import operations, schema, with_closed_enums
from tests.support.players import firing, ok, placing, sink_all
from tests.support.ranked import rated_win

ROOT = Path(__file__).parents[2]

CONFIG = """
headers = {{ Authorization = "Bearer {token}" }}

[checks]
enabled = false
not_a_server_error.enabled = true
status_code_conformance.enabled = true
content_type_conformance.enabled = true
response_headers_conformance.enabled = true
response_schema_conformance.enabled = true

[phases.coverage]
enabled = false

[phases.stateful]
max-steps = 8

[dictionaries.games]
values = {games}

[parameters]
"path.game_id" = {{ dictionary = "games", probability = 0.7 }}
wait = 0

# Only where no worker runs, since it would call the addresses that are made up.
[[operations]]
include-operation-id = ["create_webhook"]
enabled = {webhooks}

# These could end the signed-in run, so they get another account's token.
[[operations]]
include-operation-id = ["revoke_token", "delete_me", "change_password"]
headers = {{ Authorization = "Bearer {spare}" }}
"""


def test_the_committed_schema_is_what_the_code_serves():
    assert json.loads((ROOT / "docs/openapi.json").read_text()) == schema()
    assert json.loads((ROOT / "docs/staff-openapi.json").read_text()) == schema(for_staff=True)


def test_the_schema_has_every_error_and_every_event_that_the_code_can_write():
    staffs = schema(for_staff=True)["components"]
    responses = [each for operation in operations().values() for each in operation["responses"].values()]
    documented = {
        example["value"]["code"]
        for response in [*responses, *staffs["responses"].values()]
        for example in response.get("content", {})
        .get("application/problem+json", {})
        .get("examples", {})
        .values()
    }
    # Only the socket's address gives that one, and AsyncAPI describes it.
    assert documented == set(CODES) - {"upgrade_required"}

    files = [*(ROOT / "games").rglob("*.py"), *(ROOT / "accounts").rglob("*.py")]
    source = "".join(file.read_text() for file in files if "admin" not in file.parts)
    written = set(re.findall(r'(?:type=|"type": )"(\w+)",\s+"?at\b', source))
    published = {
        component["properties"]["type"]["enum"][0]
        for name, component in [*schema()["components"]["schemas"].items(), *staffs["schemas"].items()]
        if name.endswith("Event") and "enum" in component.get("properties", {}).get("type", {})
    }
    assert published == written


@pytest.mark.timeout(600)
def test_schemathesis_finds_no_500_and_no_reply_that_differs(web, settings, tmp_path):
    settings.RATE_LIMITS = False
    ada, bob = web.api.account("anne"), web.api.account("mary")
    ended = firing(ada, bob)
    sink_all(ended, ada, bob)
    games = [ended, firing(ada, bob), placing(ada, bob), bob.create(invite="anne"), rated_win(ada, bob)]
    config = CONFIG.format(token=ada.token, spare=bob.token, games=json.dumps(games), webhooks="true")
    (tmp_path / "schemathesis.toml").write_text(config)
    (tmp_path / "schema.json").write_text(json.dumps(with_closed_enums()))
    command = [Path(sys.executable).with_name("schemathesis"), "run", "schema.json", "--url", web.url]
    command += ["--seed", "1", "--no-color"]
    command += ["--max-examples", os.environ.get("SCHEMATHESIS_EXAMPLES", "8")]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    assert "✅ Stateful" in done.stdout
    ok(ada.get("/me"))  # It was signed in to the end.
