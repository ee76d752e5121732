import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0007_public_server"),
        ("games", "0011_seat_results"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
        migrations.swappable_dependency(settings.OAUTH2_PROVIDER_APPLICATION_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FairPlay",
            fields=[
                (
                    "account",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="fair_play",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("games", models.IntegerField()),
                ("shots", models.IntegerField()),
                ("extra_hits", models.FloatField()),
                ("hits_score", models.FloatField()),
                ("agreement", models.FloatField(null=True)),
                ("knows_the_fleet", models.BooleanField()),
                ("plays_like_a_program", models.BooleanField()),
                ("trades_wins", models.BooleanField()),
            ],
            options={
                "verbose_name_plural": "fair play",
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="SubmittedForm",
            fields=[
                ("id", models.CharField(db_collation="C", max_length=64, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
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
                    ("manage_accounts", "Can rename and delete an account, and mark it as a bot"),
                    ("manage_apps", "Can turn an OAuth app off and on"),
                    ("change_site", "Can change the site's settings, and make and withdraw invite codes"),
                ]
            },
        ),
        migrations.AddField(
            model_name="auditentry",
            name="application",
            field=models.ForeignKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to=settings.OAUTH2_PROVIDER_APPLICATION_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="figures",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="rated",
            field=models.BooleanField(null=True),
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
                    ("rename", "Rename"),
                    ("delete_account", "Delete the account"),
                    ("mark_as_bot", "Mark as a bot"),
                    ("mark_as_human", "Mark as a person again"),
                    ("annul_pair", "Annul a pair's games"),
                    ("turn_off", "Turn the app off"),
                    ("turn_on", "Turn the app on"),
                    ("change_site", "Change the settings"),
                    ("make_invite", "Make an invite code"),
                    ("withdraw_invite", "Withdraw an invite code"),
                    ("second_factor", "Set up a second factor"),
                    ("reset_factor", "Reset the second factor"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="staff",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("figures__isnull", True), ("rated", True)),
                fields=["ended_at"],
                name="seat_to_weigh",
            ),
        ),
        migrations.AddIndex(
            model_name="fairplay",
            index=models.Index(
                condition=models.Q(
                    ("knows_the_fleet", True),
                    ("plays_like_a_program", True),
                    ("trades_wins", True),
                    _connector="OR",
                ),
                fields=["-hits_score"],
                name="fair_play_stands_out",
            ),
        ),
    ]
