from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("surveillance", "0006_new_feeds_and_mended_rows"),
    ]

    operations = [
        migrations.AddField(
            model_name="summary",
            name="situation",
            field=models.TextField(blank=True, help_text="The default model’s, as JSON. It is only a cache."),
        ),
    ]
