"""Every migration since 0.3.0's baseline can run during play, beside the previous release's processes."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.contrib.postgres.operations import (
    AddConstraintNotValid,
    AddIndexConcurrently,
    RemoveIndexConcurrently,
    ValidateConstraint,
)
from django.db import connection, migrations, models
from django.db.migrations.loader import MigrationLoader

ROOT = Path(__file__).parents[2]
# These, and those before them, run with every process stopped. The list never changes.
BASELINE = {
    "accounts": "0013_versions",
    "admin": "0003_logentry_add_action_flag_choices",
    "auth": "0012_alter_user_first_name_max_length",
    "contenttypes": "0002_remove_content_type_name",
    "games": "0035_versions",
    "oauth2_provider": "0022_refreshtoken_token_family_index",
    "otp_static": "0003_add_timestamps",
    "otp_totp": "0003_add_timestamps",
    "sessions": "0001_initial",
}
# Migrations whose Python or SQL changes rows, each of which is known to change only a few.
FEW_ROWS = set()

POSITIVE = models.CheckConstraint(name="later", condition=models.Q(last_event__gte=0))
BY_RULESET = models.Index(name="later", fields=["ruleset"])


def faults(migration, state):
    """Squawk's, and two kinds that it does not look for."""
    with connection.schema_editor(collect_sql=True, atomic=migration.atomic) as editor:
        migration.apply(state.clone(), editor, collect_sql=True)
    script = "\n".join(editor.collected_sql)
    squawk = [Path(sys.executable).with_name("squawk"), "--reporter=json"]
    squawk += ["--assume-in-transaction"] * migration.atomic
    linted = subprocess.run(squawk, input=script, cwd=ROOT, capture_output=True, text=True)
    found = {each["rule_name"]: each["help"] or each["message"] for each in json.loads(linted.stdout)}

    statements = re.sub(r"(?m)^--.*\n?", "", script)
    in_python = "CANNOT BE WRITTEN AS SQL" in script
    changes_rows = in_python or re.search(r"(?im)(^|[;(])\s*(UPDATE|DELETE|INSERT)\s", statements)
    if changes_rows and str(migration) not in FEW_ROWS:
        found["changes-rows"] = "Fill in the background, or add the migration to FEW_ROWS."
    others = [each for each in statements.split(";") if each.strip() and "CONCURRENTLY" not in each.upper()]
    if not migration.atomic and (others or in_python or len(migration.operations) > 1):
        found["not-atomic"] = "With `atomic = False`, build or drop one index concurrently, and do no more."
    return found


@pytest.fixture(scope="module")
def newest_state():
    state = MigrationLoader(None).project_state()
    assert state.apps  # Rendered once, for all its clones.
    return state


def test_every_migration_since_the_baseline_is_safe(database):
    loader = MigrationLoader(None)
    earlier = {key for leaf in BASELINE.items() for key in loader.graph.forwards_plan(leaf)}
    found = {
        key: faults(loader.graph.nodes[key], loader.project_state(key, at_end=False))
        for key in loader.graph.nodes.keys() - earlier
    }
    assert {key: each for key, each in found.items() if each} == {}, "See docs/developing/migrations.md"


@pytest.mark.parametrize(
    ("operation", "atomic", "fault"),
    [
        (migrations.AddField("game", "later", models.IntegerField(null=True)), True, None),
        (migrations.AddField("game", "later", models.IntegerField(db_default=0)), True, None),
        (migrations.AddField("game", "later", models.IntegerField(default=0)), True, "ban-drop-default"),
        (migrations.RemoveField("game", "decline_reason"), True, "ban-drop-column"),
        (migrations.RunSQL("-- squawk-ignore ban-drop-column\nALTER TABLE games_game DROP slow"), True, None),
        (migrations.RenameField("game", "decline_reason", "later"), True, "renaming-column"),
        (
            migrations.AlterField("game", "ruleset", models.CharField(max_length=64)),
            True,
            "changing-column-type",
        ),
        (migrations.AddIndex("game", BY_RULESET), True, "require-concurrent-index-creation"),
        (AddIndexConcurrently("game", BY_RULESET), False, None),
        (RemoveIndexConcurrently("game", "game_newest"), False, None),
        (migrations.AddConstraint("game", POSITIVE), True, "constraint-missing-not-valid"),
        (AddConstraintNotValid("game", POSITIVE), True, None),
        (ValidateConstraint("game", "later"), True, None),
        (migrations.RunSQL("UPDATE games_game SET slow = false"), True, "changes-rows"),
        (migrations.RunPython(print), True, "changes-rows"),
        (migrations.AddField("game", "later", models.IntegerField(null=True)), False, "not-atomic"),
    ],
)
def test_the_check_tells_a_safe_migration_from_a_bad_one(database, newest_state, operation, atomic, fault):
    migration = migrations.Migration("9999_later", "games")
    migration.operations, migration.atomic = [operation], atomic
    assert list(faults(migration, newest_state)) == ([fault] if fault else [])
