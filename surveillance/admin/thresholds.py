from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from surveillance.admin.base import refit_in_background
from surveillance.models import PendingChange, Threshold


@admin.register(Threshold)
class ThresholdAdmin(admin.ModelAdmin[Threshold]):
    """What an analyst saves is official. What an analyst deletes is computed again."""

    list_display = ["region", "season", "epidemic", "medium", "high", "very_high", "official"]
    list_filter = ["official", ("region", admin.RelatedOnlyFieldListFilter)]
    autocomplete_fields = ["region"]

    def get_readonly_fields(self, request: HttpRequest, obj: Threshold | None = None) -> list[str]:
        return ["region", "season", "official", "seasons_used"] if obj else []

    def save_model(self, request: HttpRequest, obj: Threshold, form: Any, change: bool) -> None:
        if form.has_changed():
            obj.official, obj.seasons_used = True, []
        super().save_model(request, obj, form, change)
        self._regrade(request, [obj.region_id])

    def delete_model(self, request: HttpRequest, obj: Threshold) -> None:
        self.delete_queryset(request, Threshold.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Threshold]) -> None:
        regions = list(queryset.values_list("region", flat=True))
        queryset.delete()
        self._regrade(request, regions)

    def _regrade(self, request: HttpRequest, regions: list[int]) -> None:
        PendingChange.objects.note_without_backfill(regions)
        refit_in_background(request)
