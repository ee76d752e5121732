from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_account_events"),
    ]

    operations = [
        migrations.AddField(
            model_name="account",
            name="house",
            field=models.CharField(editable=False, max_length=16, null=True, unique=True),
        ),
    ]
