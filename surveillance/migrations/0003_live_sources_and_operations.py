import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("surveillance", "0002_built_in_data"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=255, unique=True)),
                ("message", models.TextField()),
                ("raised_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sent_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Archive",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="surveillance.run",
                    ),
                ),
                ("parts_made", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="ArchivePart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("heading", models.JSONField(help_text="The fields of the part but its content.")),
                ("content", models.BinaryField(help_text="Compressed.")),
            ],
        ),
        migrations.CreateModel(
            name="ArchivePiece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.TextField()),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Collector",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "service",
                    models.CharField(
                        choices=[("bluesky", "Bluesky"), ("wikipedia", "Wikipedia"), ("x", "X")],
                        max_length=10,
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
                (
                    "keep_text_days",
                    models.PositiveSmallIntegerField(
                        default=90,
                        help_text="Bluesky. The counts stay. From X no text is kept.",
                        verbose_name="days to keep text",
                    ),
                ),
                (
                    "contact",
                    models.CharField(
                        blank=True,
                        help_text="Wikipedia. With your e-mail or web address it allows 200 requests a minute, not 10.",
                        max_length=200,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[!-'*-~]+\\Z", "Give one e-mail or web address."
                            )
                        ],
                    ),
                ),
                (
                    "articles",
                    models.TextField(
                        blank=True,
                        help_text="Wikipedia. One exact title on each line. Leave it empty for the built-in list.",
                    ),
                ),
                (
                    "monthly_cap",
                    models.DecimalField(
                        decimal_places=2,
                        default=25,
                        help_text="X, which needs X_BEARER_TOKEN. Collecting stops before a month would cost more.",
                        max_digits=8,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="monthly cap in US dollars",
                    ),
                ),
                ("cursor", models.JSONField(default=dict, editable=False)),
                ("started", models.DateTimeField(editable=False, null=True, verbose_name="collected from")),
                ("reached", models.DateTimeField(editable=False, null=True, verbose_name="collected up to")),
                (
                    "spent",
                    models.JSONField(
                        default=dict, editable=False, help_text="Thousandths of a dollar, by month."
                    ),
                ),
                ("next_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "barred_until",
                    models.DateTimeField(editable=False, help_text="By the service’s rate limit.", null=True),
                ),
                ("error", models.TextField(blank=True, editable=False)),
            ],
            options={
                "verbose_name": "live source",
            },
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Gap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
            ],
            options={
                "ordering": ["-start"],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("task", models.CharField(max_length=100)),
                ("arguments", models.CharField(help_text="A JSON list.", max_length=200)),
                (
                    "tried_at",
                    models.DateTimeField(default=django.utils.timezone.now, help_text="Or when it was made."),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When it is sent to the workers again, if it is still here."
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("name", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("holder", models.UUIDField()),
                ("until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="LevelChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("week_end", models.DateField()),
                ("previous", models.CharField(blank=True, max_length=10)),
                ("level", models.CharField(max_length=10)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="LivePost",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="live",
                        serialize=False,
                        to="surveillance.post",
                    ),
                ),
                ("key", models.BigIntegerField(db_index=True)),
                ("author", models.BigIntegerField(db_index=True, help_text="A keyed hash.")),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("text", models.CharField(help_text="Anyone can read this.", max_length=300)),
            ],
            options={
                "ordering": ["day"],
            },
        ),
        migrations.CreateModel(
            name="Pulse",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Span",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.PositiveIntegerField()),
                ("first_day", models.DateField()),
                ("last_day", models.DateField()),
                (
                    "locations",
                    models.JSONField(default=list, help_text="The ids of those that its posts are from."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PostImport",
            fields=[],
            options={
                "verbose_name": "import of posts",
                "verbose_name_plural": "imports of posts",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("surveillance.run",),
        ),
        migrations.AddField(
            model_name="region",
            name="published_unit",
            field=models.CharField(
                blank=True, editable=False, help_text="Of its estimates so far.", max_length=10
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="notes",
            field=models.JSONField(
                blank=True, default=list, help_text="Bad lines, and files that were skipped."
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="status",
            field=models.CharField(
                blank=True,
                choices=[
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
        migrations.AlterField(
            model_name="dailycount",
            name="location",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="surveillance.location"
            ),
        ),
        migrations.AlterField(
            model_name="estimate",
            name="retraction",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="estimates",
                to="surveillance.retraction",
            ),
        ),
        migrations.AlterField(
            model_name="post",
            name="text",
            field=models.TextField(blank=True, help_text="None once it is deleted.", null=True),
        ),
        migrations.AlterField(
            model_name="retraction",
            name="made_by",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="kind",
            field=models.CharField(
                choices=[
                    ("posts", "Import of posts"),
                    ("report", "Import of a report"),
                    ("signals", "Import of a count table"),
                    ("markers", "Import of markers"),
                    ("fetch", "Fetch of official rates"),
                    ("collect", "A day’s collecting"),
                    ("refresh", "Refresh"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="dailycount",
            index=models.Index(
                fields=["location", "day", "source", "posts"], name="surveillanc_locatio_382337_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="estimate",
            index=models.Index(
                condition=models.Q(("retraction__isnull", False)), fields=["retraction"], name="retracted"
            ),
        ),
        migrations.AddField(
            model_name="archivepart",
            name="archive",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="surveillance.archive"
            ),
        ),
        migrations.AddField(
            model_name="archivepiece",
            name="archive",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="pieces", to="surveillance.archive"
            ),
        ),
        migrations.AddField(
            model_name="collector",
            name="region",
            field=models.ForeignKey(
                help_text="X searches around its urban centres. Bluesky and Wikipedia know no places, so they take a whole country, and count everything in its language for it.",
                on_delete=django.db.models.deletion.PROTECT,
                to="surveillance.region",
            ),
        ),
        migrations.AddField(
            model_name="collector",
            name="source",
            field=models.OneToOneField(
                editable=False, on_delete=django.db.models.deletion.PROTECT, to="surveillance.source"
            ),
        ),
        migrations.AddField(
            model_name="gap",
            name="collector",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="gaps", to="surveillance.collector"
            ),
        ),
        migrations.AddField(
            model_name="levelchange",
            name="region",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="level_changes",
                to="surveillance.region",
            ),
        ),
        migrations.AddField(
            model_name="note",
            name="region",
            field=models.ForeignKey(
                help_text="The charts of its parts show it too.",
                on_delete=django.db.models.deletion.CASCADE,
                to="surveillance.region",
            ),
        ),
        migrations.AddField(
            model_name="span",
            name="run",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="spans",
                to="surveillance.run",
            ),
        ),
        migrations.AddConstraint(
            model_name="collector",
            constraint=models.UniqueConstraint(fields=("service", "region"), name="collector_once"),
        ),
        migrations.AddConstraint(
            model_name="span",
            constraint=models.UniqueConstraint(fields=("run", "file"), name="span_once"),
        ),
    ]
