"""The manual's recipes for clients that stock tools make from the schema."""

import json
import os
import re
import sys
from importlib.metadata import version
from pathlib import Path

from tests.client.examples import BUILDING, examples, shell, was_played_out
from tests.client.gateway import answer
from tests.support.tools import node_modules, program

PAGE = BUILDING / "generated-clients.md"

# tsc fails on a `@ts-expect-error` whose line compiles.
TYPE_CHECKS = """
type Schemas = components["schemas"];
export function check(game: Schemas["Game"], event: Schemas["GameEvent"], news: Schemas["AccountEvent"],
    ruleset: Schemas["Ruleset"], preferences: Schemas["Preferences"]) {
  // @ts-expect-error
  game.status === "finsihed";
  // @ts-expect-error
  event.shot;
  if (event.type === "shot_fired") {
    event.shot.result satisfies "miss" | "hit" | "sunk";
    // @ts-expect-error
    event.shot.ship?.direction === "up";
  }
  if (news.type === "rating_changed") news.after satisfies number;
  game.result?.reason === "one_of_a_later_release";

  api.PUT("/api/v1/games/{game_id}/fleet", { params: { path }, body: { ships: game.players[0].fleet! } });
  api.POST("/api/v1/games", { body: { ruleset: game.ruleset, rules: game.rules, options: game.options } });
  api.POST("/api/v1/games", { body: { rules: ruleset, options: ruleset.defaults.computer } });
  api.PUT("/api/v1/me/preferences", { body: preferences });
}
"""


def recipe(language):
    return [example for example in examples(PAGE) if example.section == language]


def test_the_typescript_client_plays_and_its_types_are_exact(web, computer, tmp_path):
    install, source, commands = recipe("TypeScript")
    named = dict(re.findall(r"(\S+)@(\S+)", install.code))
    assert named == {
        name: json.loads((node_modules() / name / "package.json").read_text())["version"]
        for name in ("typescript", "openapi-typescript", "openapi-fetch")
    }
    (tmp_path / "node_modules").symlink_to(node_modules())
    (tmp_path / "play.mts").write_text(source.at(web.url) + TYPE_CHECKS)
    assert was_played_out(web, shell(commands.at(web.url), tmp_path).splitlines()[-1])


def as_a_later_release(exchange):
    def grow(part):
        part |= {name: "new" for name in ("ruleset", "reason", "kind", "timer") if name in part}
        if "events" in part:
            part["events"].insert(0, {"id": 0, "type": "new", "at": part["events"][0]["at"]})
        return part if "classic" in part else {**part, "new": 1}  # Not in a map of ratings.

    with exchange.forwarded() as reply:
        grown = json.loads(reply.read(), object_hook=lambda part: part and grow(part))
    answer(reply.status_code, grown, Content_Type="application/json")(exchange)


def test_the_go_client_plays_against_a_service_with_new_values_fields_and_events(
    web, computer, gateway, tmp_path
):
    program("go"), program("java")
    install, source, commands = recipe("Go")
    assert f"openapi-generator-cli=={version('openapi-generator-cli')}\n" in install.code
    gateway.upstream = web.url
    gateway.on("/api/v1/", *[as_a_later_release] * 500)
    folder = tmp_path / "src/play"
    folder.mkdir(parents=True)
    (folder / "main.go").write_text(source.at(gateway.url))
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        # The one library comes from Debian's golang-golang-x-oauth2-dev, in place of `go mod tidy`.
        "GO111MODULE": "off",
        "GOPATH": f"{tmp_path}{os.pathsep}/usr/share/gocode",
        # These save CPU time.
        "GOGC": "400",
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    script = commands.at(web.url).replace("go mod tidy\n", "")
    assert was_played_out(web, shell(script, folder, env).splitlines()[-1])
