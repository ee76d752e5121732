import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.ids


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0009_house_bots"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="games.game",
                    ),
                ),
                ("guests_at", models.CharField(db_collation="C", max_length=64, null=True)),
                ("created_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.CharField(
                        db_collation="C",
                        default=core.ids.new_id,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("cheating", "Cheating"),
                            ("abuse", "Abuse"),
                            ("name", "Name"),
                            ("other", "Other"),
                        ],
                        max_length=16,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("acted_on", "Acted On"), ("dismissed", "Dismissed")],
                        default="open",
                        max_length=16,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": ["view"],
            },
        ),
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
                    ("manage_tournaments", "Can cancel a tournament, remove an entrant and make it rated"),
                    ("close_report", "Can close a report"),
                ]
            },
        ),
        migrations.AddField(
            model_name="seat",
            name="ended_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="hits",
            field=models.SmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="opponent",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="public",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="ruleset",
            field=models.CharField(max_length=32, null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="sank_all",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="shots",
            field=models.SmallIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="deed",
            field=models.CharField(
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
                    ("cancel", "Cancel the tournament"),
                    ("remove_entrant", "Remove an entrant"),
                    ("make_rated", "Make it rated"),
                    ("act_on", "Close as acted on"),
                    ("dismiss", "Dismiss the report"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("won__isnull", False)),
                fields=["account", "ended_at"],
                include=("won", "public", "ruleset", "opponent", "shots", "hits", "sank_all"),
                name="seat_results",
            ),
        ),
        migrations.AddField(
            model_name="challenge",
            name="recipient",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="challenge",
            name="sender",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="account",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="game",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="games.game",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="reporter",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="auditentry",
            name="report",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.report"
            ),
        ),
        migrations.AddIndex(
            model_name="challenge",
            index=models.Index(fields=["recipient", "created_at"], name="challenge_recent"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(("status", "open")), fields=["account"], name="report_open"
            ),
        ),
    ]
