from django.apps.registry import Apps
from django.contrib.auth import get_permission_codename
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

ROLES = {
    "Moderator": {
        "accounts.Account": ["view_account"],
        "games.AuditEntry": ["view_auditentry"],
        "games.Game": [
            "view_game",
            "adjudicate_game",
            "annul_game",
            "suspend_account",
            "revoke_tokens",
            "set_password",
        ],
    },
    "Fleet inspector": {"games.Game": ["view_game", "reveal_fleets"]},
}


def make_roles(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Django makes permissions only after the last migration, so those needed here are made here."""
    groups, permissions = apps.get_model("auth.Group").objects, apps.get_model("auth.Permission").objects
    content_types = apps.get_model("contenttypes.ContentType").objects
    for role, granted in ROLES.items():
        group, _ = groups.get_or_create(name=role)
        for label, codenames in granted.items():
            meta = apps.get_model(label)._meta
            content_type, _ = content_types.get_or_create(app_label=meta.app_label, model=meta.model_name)
            names = dict(meta.permissions)
            names[get_permission_codename("view", meta)] = f"Can view {meta.verbose_name}"
            for codename in codenames:
                permission, _ = permissions.get_or_create(
                    content_type=content_type, codename=codename, defaults={"name": names[codename]}
                )
                group.permissions.add(permission)


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("games", "0003_audit_log"),
    ]

    operations = [migrations.RunPython(make_roles, migrations.RunPython.noop)]
