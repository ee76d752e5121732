from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0013_versions"),
    ]

    operations = [
        migrations.AddField(
            model_name="accountevent",
            name="packed",
            field=models.BinaryField(null=True),
        ),
    ]
