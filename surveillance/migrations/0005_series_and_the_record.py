"""The tables of 0.3.0. Rates and results move from regions to series, and published estimates become the record.

Each series takes its region's id, so the rows that pointed to the region need no change.
"""

import struct
from itertools import groupby
from typing import Any

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import migrations, models

import surveillance.models.corrections
import surveillance.models.feeds
import surveillance.models.series
import surveillance.models.text
import surveillance.nowcast.catalogue
import surveillance.sources.services

ON_SERIES = ("OfficialRate", "Threshold", "Fit", "Estimate", "Scorecard", "Summary", "LevelChange")
COPIED = "model day value lower95 lower50 upper50 upper95 last_rate signal_share rising naive_rising packed_forecasts made_at retraction_id"
# The horizon, the week's last day, and 23 quantiles.
PACKED_FORECAST = struct.Struct("<bi23f")


def carry_over(apps: Apps, schema_editor: Any) -> None:
    tables: dict[str, Any] = {
        model.__name__: model for model in apps.get_app_config("surveillance").get_models()
    }
    connection = schema_editor.connection
    make_series(tables, connection)
    pack_forecasts(tables, connection)
    start_the_record(tables)
    # PostgreSQL alters no table that has checks waiting.
    connection.check_constraints()


def make_series(tables: dict[str, Any], connection: Any) -> None:
    Series = tables["Series"]
    used = {
        pk
        for name in ON_SERIES
        for pk in tables[name].objects.order_by().values_list("region", flat=True).distinct()
    }
    Series.objects.bulk_create(
        Series(pk=region.pk, region=region, unit=region.unit, scheme=region.scheme)
        for region in tables["Region"].objects.all()
        if region.pk in used or region.unit or region.scheme
    )
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Series]):
            cursor.execute(statement)


def pack_forecasts(tables: dict[str, Any], connection: Any) -> None:
    weeks = tables["Forecast"].objects.order_by("estimate", "horizon")
    rows = weeks.values_list("estimate", "horizon", "week_end", "quantiles").iterator()
    packed = [
        (
            b"".join(
                PACKED_FORECAST.pack(horizon, end.toordinal(), *quantiles)
                for _, horizon, end, quantiles in group
            ),
            estimate,
        )
        for estimate, group in groupby(rows, key=lambda row: row[0])
    ]
    with connection.cursor() as cursor:
        cursor.executemany("UPDATE surveillance_estimate SET packed_forecasts = %s WHERE id = %s", packed)
        cursor.execute("DELETE FROM surveillance_forecast")


def start_the_record(tables: dict[str, Any]) -> None:
    Estimate, Published = tables["Estimate"], tables["PublishedEstimate"]
    published = Estimate.objects.filter(kind="published")
    for region in tables["Region"].objects.filter(pk__in=published.values("region")):
        summary = tables["Summary"].objects.filter(region=region).first()
        unit = region.published_unit or (summary and summary.unit) or region.unit
        rows = published.filter(region=region).order_by("made_at", "pk").values(*COPIED.split())
        Published.objects.bulk_create((Published(series_id=region.pk, unit=unit, **row) for row in rows), 500)

    # The site itself retracted figures whose unit had changed. They stay unscored, and hide nothing current.
    for retraction in tables["Retraction"].objects.filter(made_by=None):
        withdrawal = {"withdrawn_at": retraction.made_at, "withdrawn_because": retraction.reason}
        Published.objects.filter(retraction=retraction).update(unit="", **withdrawal)
        Estimate.objects.filter(retraction=retraction).delete()
        retraction.lifted_at = retraction.made_at
        retraction.save()
    # The rest stay as the current results until the first refresh, if they were being shown.
    shown = tables["Summary"].objects.filter(lacks="").values("region")
    Estimate.objects.exclude(region__in=shown).delete()
    tables["Scorecard"].objects.filter(of="backfilled").delete()


class Migration(migrations.Migration):
    dependencies = [("surveillance", "0004_spans_of_earlier_imports")]

    operations = [
        migrations.RenameModel("Edition", "PageVersion"),
        migrations.RenameField("summary", "basis", "rates_origin"),
        migrations.RenameField("summary", "talk", "class_curves"),
        migrations.CreateModel(
            name="Series",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "indicator",
                    models.CharField(
                        choices=surveillance.models.series.indicator_titles, default="ili", max_length=30
                    ),
                ),
                ("age", models.CharField(default="all", max_length=10)),
                ("unit", models.CharField(blank=True, help_text="Set by its first report.", max_length=10)),
                (
                    "scheme",
                    models.CharField(
                        blank=True, help_text="Whose rates it follows: ILINet, RCGP.", max_length=40
                    ),
                ),
                (
                    "region",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="series",
                        to="surveillance.region",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "series",
                "constraints": [
                    models.UniqueConstraint(fields=("region", "indicator", "age"), name="series_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="PublishedEstimate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "model",
                    models.CharField(choices=surveillance.nowcast.catalogue.model_labels, max_length=10),
                ),
                ("day", models.DateField()),
                ("value", models.FloatField()),
                ("lower95", models.FloatField(null=True)),
                ("lower50", models.FloatField(null=True)),
                ("upper50", models.FloatField(null=True)),
                ("upper95", models.FloatField(null=True)),
                (
                    "last_rate",
                    models.FloatField(help_text="The latest official rate that it knew.", null=True),
                ),
                (
                    "signal_share",
                    models.FloatField(
                        help_text="The weight of web signals in it. At 0 it rests on history alone."
                    ),
                ),
                (
                    "rising",
                    models.FloatField(
                        help_text="The chance that these 7 days are above the 7 before.", null=True
                    ),
                ),
                (
                    "naive_rising",
                    models.FloatField(
                        help_text="The same, from the last report's direction alone.", null=True
                    ),
                ),
                ("packed_forecasts", models.BinaryField(default=b"")),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                ("withdrawn_because", models.TextField(blank=True)),
                ("unit", models.CharField(blank=True, max_length=10)),
                (
                    "level",
                    models.CharField(
                        blank=True, help_text="Of this value, by the thresholds then.", max_length=10
                    ),
                ),
                (
                    "retraction",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="estimates",
                        to="surveillance.retraction",
                    ),
                ),
                (
                    "series",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="published",
                        to="surveillance.series",
                    ),
                ),
            ],
            options={"indexes": [models.Index(fields=["series", "model", "day"], name="published_by_day")]},
        ),
        migrations.AddField(
            model_name="estimate",
            name="fingerprint",
            field=models.BigIntegerField(help_text="Of all that it was made from.", null=True),
        ),
        migrations.AddField(
            model_name="estimate", name="packed_forecasts", field=models.BinaryField(default=b"")
        ),
        migrations.AddField(
            model_name="levelchange", name="withdrawn_at", field=models.DateTimeField(null=True)
        ),
        migrations.AddField(
            model_name="levelchange", name="withdrawn_because", field=models.TextField(blank=True)
        ),
        migrations.AddField(model_name="report", name="undone_at", field=models.DateTimeField(null=True)),
        migrations.AddField(
            model_name="retraction",
            name="indicator",
            field=models.CharField(
                blank=True,
                choices=surveillance.models.corrections.modelled_titles,
                help_text="Leave it empty for all of them.",
                max_length=30,
            ),
        ),
        migrations.AddField(
            model_name="retraction",
            name="lifted_at",
            field=models.DateTimeField(editable=False, help_text="Current estimates show again.", null=True),
        ),
        migrations.AddField(
            model_name="site",
            name="last_write",
            field=models.UUIDField(help_text="New after every change of rates, posts or counts.", null=True),
        ),
        migrations.AddField(
            model_name="summary",
            name="fingerprint",
            field=models.CharField(blank=True, help_text="Of the site’s data, and the day.", max_length=64),
        ),
        migrations.AddField(
            model_name="threshold",
            name="fingerprint",
            field=models.CharField(blank=True, editable=False, help_text="Of those seasons.", max_length=64),
        ),
        migrations.AlterField(
            "hold",
            "made_by",
            models.ForeignKey(
                editable=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            "retraction",
            "made_by",
            models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            "postlabel",
            "labelled_by",
            models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.RunPython(carry_over),
        migrations.RemoveConstraint(model_name="estimate", name="estimate_once"),
        migrations.RemoveConstraint(model_name="fit", name="fit_once"),
        migrations.RemoveConstraint(model_name="scorecard", name="scorecard_once"),
        migrations.RemoveConstraint(model_name="threshold", name="thresholds_once"),
        migrations.RemoveIndex(model_name="estimate", name="retracted"),
        migrations.RemoveIndex(model_name="officialrate", name="surveillanc_region__57311b_idx"),
        migrations.RenameField("officialrate", "region", "series"),
        migrations.RenameField("threshold", "region", "series"),
        migrations.RenameField("fit", "region", "series"),
        migrations.RenameField("estimate", "region", "series"),
        migrations.RenameField("scorecard", "region", "series"),
        migrations.RenameField("summary", "region", "series"),
        migrations.RenameField("levelchange", "region", "series"),
        migrations.AlterModelOptions(name="threshold", options={"ordering": ["series", "-season"]}),
        migrations.RemoveField(model_name="estimate", name="made_at"),
        migrations.RemoveField(model_name="estimate", name="retraction"),
        migrations.RemoveField(model_name="region", name="published_unit"),
        migrations.RemoveField(model_name="region", name="scheme"),
        migrations.RemoveField(model_name="region", name="unit"),
        migrations.AlterField(
            model_name="collector",
            name="service",
            field=models.CharField(choices=surveillance.sources.services.service_labels, max_length=10),
        ),
        migrations.AlterField(
            model_name="estimate",
            name="model",
            field=models.CharField(choices=surveillance.nowcast.catalogue.model_labels, max_length=10),
        ),
        migrations.AlterField(
            model_name="fit",
            name="model",
            field=models.CharField(choices=surveillance.nowcast.catalogue.model_labels, max_length=10),
        ),
        migrations.AlterField(
            model_name="scorecard",
            name="model",
            field=models.CharField(choices=surveillance.nowcast.catalogue.model_labels, max_length=10),
        ),
        migrations.AlterField(
            model_name="scorecard",
            name="of",
            field=models.CharField(
                choices=[("all", "All"), ("published", "Published")], max_length=10, verbose_name="estimates"
            ),
        ),
        migrations.AlterField(
            model_name="summary", name="unit", field=models.CharField(blank=True, max_length=10)
        ),
        migrations.AlterField(
            model_name="estimate",
            name="series",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="estimates",
                to="surveillance.series",
            ),
        ),
        migrations.AlterField(
            model_name="fit",
            name="series",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="fits", to="surveillance.series"
            ),
        ),
        migrations.AlterField(
            model_name="levelchange",
            name="series",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="level_changes",
                to="surveillance.series",
            ),
        ),
        migrations.AlterField(
            model_name="officialrate",
            name="series",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rates",
                to="surveillance.series",
            ),
        ),
        migrations.AlterField(
            model_name="scorecard",
            name="series",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scorecards",
                to="surveillance.series",
            ),
        ),
        migrations.AlterField(
            model_name="summary",
            name="series",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                primary_key=True,
                serialize=False,
                to="surveillance.series",
            ),
        ),
        migrations.AlterField(
            model_name="threshold",
            name="series",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="thresholds",
                to="surveillance.series",
            ),
        ),
        migrations.AddIndex(
            model_name="officialrate",
            index=models.Index(fields=["series", "week_start"], name="rates_by_week"),
        ),
        migrations.AddConstraint(
            model_name="estimate",
            constraint=models.UniqueConstraint(fields=("series", "model", "day"), name="estimate_once"),
        ),
        migrations.AddConstraint(
            model_name="fit",
            constraint=models.UniqueConstraint(fields=("series", "model", "fingerprint"), name="fit_once"),
        ),
        migrations.AddConstraint(
            model_name="scorecard",
            constraint=models.UniqueConstraint(fields=("series", "model", "of"), name="scorecard_once"),
        ),
        migrations.AddConstraint(
            model_name="threshold",
            constraint=models.UniqueConstraint(fields=("series", "season"), name="thresholds_once"),
        ),
        migrations.DeleteModel(name="Forecast"),
        migrations.DeleteModel(name="PendingChange"),
        # Columns that no stored row has to fill.
        migrations.AddField(
            model_name="collector",
            name="added_at",
            field=models.DateTimeField(default=django.utils.timezone.now, editable=False),
        ),
        migrations.AlterField(
            model_name="collector",
            name="articles",
            field=models.TextField(
                blank=True,
                help_text="Wikipedia. One title on each line. Leave it empty for the built-in list.",
            ),
        ),
        migrations.AlterField(
            model_name="collector",
            name="contact",
            field=models.CharField(
                blank=True,
                help_text="Wikipedia, which expects an e-mail or web address. The site’s own is sent too.",
                max_length=200,
                validators=[
                    django.core.validators.RegexValidator("^[!-'*-~]+\\Z", "Give one e-mail or web address.")
                ],
            ),
        ),
        migrations.AddField(
            model_name="feed",
            name="passed_over",
            field=models.JSONField(default=list, help_text="The impossible rates in its last fetch."),
        ),
        migrations.AlterField(
            model_name="feed",
            name="name",
            field=models.CharField(
                choices=surveillance.models.feeds.feed_titles,
                max_length=30,
                primary_key=True,
                serialize=False,
            ),
        ),
        migrations.AddField(
            model_name="feed",
            name="retry_at",
            field=models.DateTimeField(
                help_text="After an outage, which need not wait for the night.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="hold",
            name="reason",
            field=surveillance.models.text.PublicTextField(help_text="Shown on the region’s page."),
        ),
        migrations.AddField(
            model_name="levelchange", name="cause", field=models.CharField(default="illness", max_length=20)
        ),
        migrations.AddField(
            model_name="levelchange",
            name="headline",
            field=surveillance.models.text.PublicTextField(
                blank=True, help_text="The sentence that the pages then led with."
            ),
        ),
        migrations.AlterField(
            model_name="levelchange",
            name="week_end",
            field=models.DateField(help_text="The last of the 7 days that the level is for."),
        ),
        migrations.AlterField(
            model_name="location", name="name", field=surveillance.models.text.PublicCharField(max_length=120)
        ),
        migrations.AlterField(
            model_name="note",
            name="text",
            field=surveillance.models.text.PublicCharField(help_text="Anyone can read this.", max_length=300),
        ),
        migrations.AlterField(
            model_name="region", name="name", field=surveillance.models.text.PublicCharField(max_length=100)
        ),
        migrations.AddField(
            model_name="report", name="age", field=models.CharField(blank=True, max_length=10)
        ),
        migrations.AddField(
            model_name="report",
            name="feed",
            field=models.CharField(blank=True, help_text="The one that fetched it, if any.", max_length=30),
        ),
        migrations.AddField(
            model_name="report", name="indicator", field=models.CharField(blank=True, max_length=30)
        ),
        migrations.AddField(
            model_name="report",
            name="left_out",
            field=models.JSONField(default=list, help_text="The series that the analyst did not want."),
        ),
        migrations.AddField(
            model_name="report",
            name="column_map",
            field=models.JSONField(blank=True, default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="report",
            name="header",
            field=models.CharField(
                blank=True,
                editable=False,
                help_text="The key by which its mapping is found again.",
                max_length=64,
            ),
        ),
        migrations.AlterField(
            model_name="retraction",
            name="reason",
            field=surveillance.models.text.PublicTextField(
                help_text="Shown on the region’s page, as a correction."
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="column_map",
            field=models.JSONField(blank=True, default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="run",
            name="header",
            field=models.CharField(
                blank=True,
                editable=False,
                help_text="The key by which its mapping is found again.",
                max_length=64,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="stored_by_region",
            field=models.JSONField(blank=True, default=dict, editable=False),
        ),
        migrations.AlterField(
            model_name="run",
            name="status",
            field=models.CharField(
                blank=True,
                choices=[
                    ("preview", "Not confirmed"),
                    ("importing", "Not finished"),
                    ("stored", "Stored"),
                    ("erasing", "Its text is being deleted"),
                    ("erased", "Stored without text"),
                    ("undoing", "Being undone"),
                    ("undone", "Undone"),
                ],
                max_length=10,
            ),
        ),
        migrations.RemoveField(model_name="summary", name="level"),
        migrations.RemoveField(model_name="summary", name="level_week_end"),
        migrations.AddField(
            model_name="summary",
            name="outlook",
            field=models.JSONField(help_text="For the season, with the scores of each part.", null=True),
        ),
        migrations.AddField(
            model_name="summary",
            name="packed_rates",
            field=models.BinaryField(default=b"", help_text="The official rates that it is measured by."),
        ),
        migrations.AddField(
            model_name="summary", name="scheme", field=models.CharField(blank=True, max_length=40)
        ),
        migrations.AlterField(
            model_name="threshold", name="high", field=models.FloatField(blank=True, null=True)
        ),
        migrations.AlterField(
            model_name="threshold",
            name="medium",
            field=models.FloatField(
                blank=True,
                help_text="Above this it is medium, and in between it is low. Without these three, it is elevated.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="threshold", name="very_high", field=models.FloatField(blank=True, null=True)
        ),
        migrations.AddField(
            model_name="trainedclassifier",
            name="error_rates",
            field=models.JSONField(
                help_text="Of each class that has a curve, by cross-validation.", null=True
            ),
        ),
        # New tables come last, as each table makes every later step slower.
        migrations.CreateModel(
            name="TitleViews",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(blank=True, help_text="Empty for all pages.", max_length=255)),
                ("first_day", models.DateField()),
                (
                    "views",
                    models.BinaryField(
                        default=b"", help_text="For each day from the first. 0 where none was given."
                    ),
                ),
                ("asked_up_to", models.DateField(null=True)),
                ("read_whole_on", models.DateField(null=True)),
                (
                    "collector",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="title_views",
                        to="surveillance.collector",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("collector", "title"), name="title_views_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="ParsedFile",
            fields=[
                (
                    "report",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="parsed",
                        serialize=False,
                        to="surveillance.report",
                    ),
                ),
                (
                    "key",
                    models.CharField(help_text="A hash of all that the reading depended on.", max_length=64),
                ),
                ("packed", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Community",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="Such as r/Leeds. Posts that are stored already stay where they are.",
                        max_length=60,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[a-z0-9_.]+\\Z", "Use letters, digits and underscores."
                            )
                        ],
                    ),
                ),
                (
                    "region",
                    models.ForeignKey(
                        blank=True,
                        help_text="Leave it empty to import none of its posts.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="surveillance.region",
                    ),
                ),
            ],
            options={
                "verbose_name": "Reddit community",
                "verbose_name_plural": "Reddit communities",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Outline",
            fields=[
                (
                    "region",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="surveillance.region",
                    ),
                ),
                ("wkb", models.BinaryField(help_text="In degrees of longitude and latitude.")),
            ],
        ),
        migrations.CreateModel(
            name="IssuedBriefing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("monday", models.DateField()),
                ("commentary", models.TextField(blank=True)),
                ("html", models.TextField()),
                ("text", models.TextField(help_text="Its key messages, for mail.")),
                ("csv", models.TextField()),
                ("issued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("mailed_at", models.DateTimeField(null=True)),
                (
                    "issued_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "region",
                    models.ForeignKey(
                        help_text="Empty for all.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="surveillance.region",
                    ),
                ),
                (
                    "series",
                    models.ManyToManyField(
                        help_text="All that it speaks of.", related_name="+", to="surveillance.series"
                    ),
                ),
            ],
            options={
                "verbose_name": "briefing",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "region",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty for every briefing.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="surveillance.region",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "briefing by mail",
                "verbose_name_plural": "briefings by mail",
            },
        ),
        migrations.CreateModel(
            name="Statement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                ("withdrawn_because", models.TextField(blank=True)),
                ("estimate_day", models.DateField()),
                ("content", models.JSONField()),
                (
                    "series",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="statements",
                        to="surveillance.series",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["made_at"], name="statements_by_time")],
            },
        ),
        migrations.CreateModel(
            name="StoredFit",
            fields=[
                (
                    "day",
                    models.DateField(
                        help_text="It knows the rates that had been published by then.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("fingerprint", models.CharField(help_text="Of those rates.", max_length=64)),
                ("arrays", models.BinaryField(help_text="NumPy arrays, never a pickle.")),
            ],
        ),
    ]
