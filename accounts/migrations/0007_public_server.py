import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_people"),
        ("oauth2_provider", "0022_refreshtoken_token_family_index"),
    ]

    operations = [
        migrations.CreateModel(
            name="InviteCode",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(db_collation="C", max_length=32, unique=True)),
                ("uses", models.IntegerField()),
                ("used", models.IntegerField(default=0)),
                ("withdrawn", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="SiteSettings",
            fields=[
                ("id", models.SmallIntegerField(default=1, primary_key=True, serialize=False)),
                (
                    "sign_ups",
                    models.CharField(
                        choices=[("open", "Open"), ("invite", "Invite"), ("closed", "Closed")],
                        default="open",
                        max_length=8,
                    ),
                ),
                (
                    "guests",
                    models.CharField(choices=[("on", "On"), ("off", "Off")], default="on", max_length=8),
                ),
                ("announcement", models.TextField(blank=True)),
                (
                    "maintenance",
                    models.CharField(choices=[("on", "On"), ("off", "Off")], default="off", max_length=8),
                ),
            ],
            options={
                "verbose_name": "site settings",
                "verbose_name_plural": "site settings",
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="TurnedOffApp",
            fields=[
                (
                    "app",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="turned_off",
                        serialize=False,
                        to=settings.OAUTH2_PROVIDER_APPLICATION_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="account",
            name="sign_outs",
            field=models.IntegerField(db_default=0, default=0, editable=False),
        ),
        migrations.AddField(
            model_name="token",
            name="paused",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.CreateModel(
            name="FormerName",
            fields=[
                (
                    "name_hash",
                    models.CharField(db_collation="C", max_length=64, primary_key=True, serialize=False),
                ),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_names",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
