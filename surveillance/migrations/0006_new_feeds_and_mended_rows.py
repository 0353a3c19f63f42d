"""The feeds that 0.3.0 adds, and mends for rows that the admin of 0.2.0 should not have stored."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models.functions import Lower

NEW_FEEDS = ("delphi-hospitals", "delphi-positivity", "erviss-positivity", "ukhsa")
PUBLIC_TEXTS = [
    ("Hold", "reason"),
    ("Location", "name"),
    ("Note", "text"),
    ("Region", "name"),
    ("Retraction", "reason"),
]


def add_feeds(apps: Apps, schema_editor: object) -> None:
    for name in NEW_FEEDS:
        apps.get_model("surveillance", "Feed").objects.get_or_create(name=name)


def remove_control_characters(apps: Apps, schema_editor: object) -> None:
    """The new fields do that as they save."""
    for table, field in PUBLIC_TEXTS:
        for row in apps.get_model("surveillance", table).objects.all():
            if not getattr(row, field).isprintable():
                row.save(update_fields=[field])


def lower_country_codes(apps: Apps, schema_editor: object) -> None:
    """The admin took them in capitals, which matched no report or post."""
    apps.get_model("surveillance", "Region").objects.update(country=Lower("country"))


def drop_markers_of_no_language(apps: Apps, schema_editor: object) -> None:
    """The admin's form left them behind, for codes such as "xx" and "FR"."""
    Marker, Region, DailyCount = (
        apps.get_model("surveillance", name) for name in ("Marker", "Region", "DailyCount")
    )
    unused = Marker.objects.exclude(language__in=Region.objects.values("language"))
    unused.exclude(language__in=DailyCount.objects.values("language")).delete()


class Migration(migrations.Migration):
    dependencies = [("surveillance", "0005_series_and_the_record")]
    operations = [
        migrations.RunPython(add_feeds),
        migrations.RunPython(remove_control_characters),
        migrations.RunPython(lower_country_codes),
        migrations.RunPython(drop_markers_of_no_language),
    ]
