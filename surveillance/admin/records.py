"""What the site has stored and done, to look at."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from surveillance.admin.base import RecordAdmin, RegionFilter
from surveillance.models import Alert, Fit, Job, OfficialRate, Run, Source


@admin.register(Run)
class RunAdmin(RecordAdmin):
    list_display = ["started_at", "kind", "subject", "counts_text", "duration", "error"]
    list_filter = ["kind"]
    search_fields = ["subject"]

    @admin.display
    def duration(self, run: Run) -> str:
        if run.finished_at is None:
            return "not finished"
        return f"{(run.finished_at - run.started_at).total_seconds():.1f} s"


@admin.register(Source)
class SourceAdmin(RecordAdmin):
    list_display = ["name", "kind"]


@admin.register(OfficialRate)
class OfficialRateAdmin(RecordAdmin):
    list_display = ["series", "week_start", "rate", "published", "published_guessed", "scheme", "report_name"]
    list_filter = ["series__indicator", ("series__region", RegionFilter)]

    def get_ordering(self, request: HttpRequest) -> tuple[str, ...]:
        """Sorting all rates by week would be slow, so the whole list has the last stored first."""
        is_of_one_region = any(name.startswith("series__region") for name in request.GET)
        return ("-week_start", "-published", "-id") if is_of_one_region else ("-id",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[OfficialRate]:
        return OfficialRate.objects.select_related("series__region", "report").defer("report__content")

    @admin.display(description="report")
    def report_name(self, rate: OfficialRate) -> str:
        return rate.report.name


@admin.register(Fit)
class FitAdmin(RecordAdmin):
    list_display = ["series", "model", "source", "first_day", "last_day", "current"]
    list_select_related = ["series__region"]
    list_filter = ["current", ("series__region", admin.RelatedOnlyFieldListFilter)]


@admin.register(Alert)
class AlertAdmin(RecordAdmin):
    list_display = ["message", "raised_at", "sent_at"]


@admin.register(Job)
class JobAdmin(RecordAdmin):
    list_display = ["__str__", "tried_at", "attempts", "error"]
