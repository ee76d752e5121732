import django.contrib.postgres.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.ids


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0006_origin"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("round", models.IntegerField()),
                ("position", models.IntegerField()),
                (
                    "players",
                    django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=None),
                ),
                (
                    "wins",
                    django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=None),
                ),
                ("ended", models.IntegerField(default=0)),
                ("started", models.IntegerField(default=0)),
                ("over", models.BooleanField(default=False)),
                ("winner", models.IntegerField(null=True)),
                ("walkover", models.BooleanField(default=False)),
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
                ]
            },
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
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="idempotencykey",
            name="game",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="games.game",
            ),
        ),
        migrations.CreateModel(
            name="Tournament",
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
                ("name", models.CharField(max_length=100)),
                ("format", models.CharField(max_length=16)),
                ("ruleset", models.CharField(max_length=32)),
                ("after_hit", models.CharField(max_length=16)),
                ("timer", models.CharField(max_length=16)),
                ("first_shot", models.CharField(max_length=16)),
                ("kind", models.CharField(max_length=8)),
                ("games_per_match", models.IntegerField()),
                ("games_at_once", models.IntegerField()),
                ("rounds", models.IntegerField(null=True)),
                ("max_players", models.IntegerField()),
                ("starts_at", models.DateTimeField(null=True)),
                (
                    "visibility",
                    models.CharField(choices=[("public", "Public"), ("private", "Private")], max_length=16),
                ),
                ("rated", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="open",
                        max_length=16,
                    ),
                ),
                ("round", models.IntegerField(default=0)),
                ("created_at", models.DateTimeField()),
                ("started_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("revision", models.IntegerField(default=0)),
                ("due_at", models.DateTimeField(null=True)),
                ("visited_at", models.DateTimeField()),
                (
                    "organiser",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "winner",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="MatchGame",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("counted", models.BooleanField(default=False)),
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.game"
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="games",
                        to="games.match",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="games",
                        to="games.tournament",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="match",
            name="tournament",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="matches",
                to="games.tournament",
            ),
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seed", models.IntegerField(null=True)),
                (
                    "withdrawal",
                    models.CharField(
                        choices=[
                            ("withdrew", "Withdrew"),
                            ("removed", "Removed"),
                            ("no_show", "No Show"),
                            ("account_closed", "Account Closed"),
                        ],
                        max_length=16,
                        null=True,
                    ),
                ),
                ("has_played", models.BooleanField(default=False)),
                ("missed_in_a_row", models.IntegerField(default=0)),
                ("sinkings", models.IntegerField(default=0)),
                ("shots", models.IntegerField(default=0)),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entrants",
                        to="games.tournament",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="auditentry",
            name="tournament",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="games.tournament",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="tournament",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="games.tournament",
            ),
        ),
        migrations.AddField(
            model_name="idempotencykey",
            name="tournament",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="games.tournament",
            ),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="tournament_due"
            ),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(fields=["-created_at", "-id"], name="tournament_newest"),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(fields=["status", "-created_at", "-id"], name="tournament_newest_by_status"),
        ),
        migrations.AddIndex(
            model_name="matchgame",
            index=models.Index(fields=["tournament", "id"], name="match_game_in_order"),
        ),
        migrations.AddIndex(
            model_name="matchgame",
            index=models.Index(
                condition=models.Q(("counted", False)), fields=["tournament"], name="match_game_to_count"
            ),
        ),
        migrations.AddConstraint(
            model_name="matchgame",
            constraint=models.UniqueConstraint(fields=("match", "number"), name="one_nth_game_a_match"),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(
                fields=("tournament", "round", "position"), name="one_match_a_position"
            ),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("tournament", "account"), name="one_entry_an_account"),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("tournament", "seed"), name="one_entrant_a_seed"),
        ),
    ]
