"""Imports that were made before they had a status, or a span for each file."""

from django.apps.registry import Apps
from django.db import migrations


def add_spans(apps: Apps, schema_editor: object) -> None:
    Run, Span = (apps.get_model("surveillance", name) for name in ("Run", "Span"))
    imports = Run.objects.filter(kind="posts").exclude(first_day=None)
    Span.objects.bulk_create(
        Span(
            run=run,
            file=0,
            first_day=run.first_day,
            last_day=run.last_day,
            locations=[place.pk for place in run.locations.all()],
        )
        for run in imports
    )
    imports.update(status="stored")


class Migration(migrations.Migration):
    dependencies = [("surveillance", "0003_live_sources_and_operations")]
    operations = [migrations.RunPython(add_spans)]
