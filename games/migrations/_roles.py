"""Giving a role more permissions. Migrations import this, so what it does must never change."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def grant(role: str, model: str, codename: str) -> migrations.RunPython:
    """Django makes permissions only after the last migration, so this makes the one that it needs."""

    def run(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
        meta = apps.get_model(model)._meta
        content_type, _ = apps.get_model("contenttypes.ContentType").objects.get_or_create(
            app_label=meta.app_label, model=meta.model_name
        )
        name = dict(meta.permissions).get(codename, f"Can view {meta.verbose_name}")
        permission, _ = apps.get_model("auth.Permission").objects.get_or_create(
            content_type=content_type, codename=codename, defaults={"name": name}
        )
        # An operator may have removed the role.
        for group in apps.get_model("auth.Group").objects.filter(name=role):
            group.permissions.add(permission)

    return migrations.RunPython(run, migrations.RunPython.noop)
