import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

KEEP_ENTRIES = """
    CREATE OR REPLACE FUNCTION games_refuse_audit_change() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        RAISE EXCEPTION 'The audit log can only be added to.' USING ERRCODE = 'restrict_violation';
    END $$
"""
TRIGGER = """
    CREATE TRIGGER audit_log_only_grows BEFORE UPDATE OR DELETE OR TRUNCATE ON games_auditentry
    FOR EACH STATEMENT EXECUTE FUNCTION games_refuse_audit_change()
"""


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_ranked_play_and_analysis"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="game",
            options={
                "permissions": [
                    ("adjudicate_game", "Can abort a game, award it and extend its timer"),
                    ("annul_game", "Can annul rated games"),
                    ("reveal_fleets", "Can reveal the fleets of a live game"),
                    ("suspend_account", "Can suspend and restore an account"),
                    ("revoke_tokens", "Can revoke an account's tokens"),
                    ("set_password", "Can set an account's password"),
                ]
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "deed",
                    models.CharField(
                        choices=[
                            ("abort", "Abort"),
                            ("award", "Award the win"),
                            ("extend", "Extend the timer"),
                            ("annul", "Annul"),
                            ("reveal", "Reveal the fleets"),
                            ("annul_all", "Annul all rated games"),
                            ("suspend", "Suspend"),
                            ("restore", "Restore"),
                            ("revoke_tokens", "Revoke all tokens"),
                            ("set_password", "Set a new password"),
                            ("set_roles", "Set staff roles"),
                        ],
                        max_length=16,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("reason", models.CharField(max_length=500)),
                (
                    "account",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.game",
                    ),
                ),
                (
                    "staff",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "audit entry",
                "verbose_name_plural": "audit entries",
                "default_permissions": ["view"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("reason", ""), _negated=True), name="audit_entry_has_a_reason"
                    )
                ],
            },
        ),
        migrations.RunSQL([KEEP_ENTRIES, TRIGGER], ["DROP FUNCTION games_refuse_audit_change CASCADE"]),
    ]
