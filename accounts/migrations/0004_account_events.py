import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """The model moves here from `games`. Its table stays as it is."""

    dependencies = [("accounts", "0003_token_grant_hash"), ("games", "0006_origin")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="AccountEvent",
                    fields=[
                        (
                            "pk",
                            models.CompositePrimaryKey(
                                "account",
                                "number",
                                blank=True,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("number", models.BigIntegerField()),
                        ("data", models.JSONField()),
                        ("created_at", models.DateTimeField()),
                        (
                            "account",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="events",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "db_table": "games_accountevent",
                        "indexes": [models.Index(fields=["created_at"], name="account_event_to_clear")],
                    },
                )
            ]
        )
    ]
