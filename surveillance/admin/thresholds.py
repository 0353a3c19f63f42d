from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from surveillance.admin.base import refit_in_background
from surveillance.models import Series, Threshold
from surveillance.queries.overview import measured_series


class ThresholdForm(forms.ModelForm[Threshold]):
    def clean(self) -> dict[str, Any]:
        """A new one takes the place of that which was computed for its season."""
        series = self.cleaned_data.get("series")
        season = self.cleaned_data.get("season")
        if computed := Threshold.objects.filter(series=series, season=season or 0, official=False).first():
            self.instance = computed
        return super().clean() or self.cleaned_data


def _rounded(field: str) -> Callable[[Threshold], str]:
    @admin.display(description=field.replace("_", " "), ordering=field)
    def column(threshold: Threshold) -> str:
        value = getattr(threshold, field)
        return "–" if value is None else f"{round(value, 2):g}"

    return column


@admin.register(Threshold)
class ThresholdAdmin(admin.ModelAdmin[Threshold]):
    """What an analyst saves is official. What an analyst deletes is computed again."""

    form = ThresholdForm
    list_display = [
        "series",
        "season",
        *map(_rounded, ["epidemic", "medium", "high", "very_high"]),
        "official",
    ]
    list_filter = ["official", ("series__region", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["series__region"]

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.related_model is Series:
            kwargs["queryset"] = (
                measured_series().select_related("region").order_by("region__name", "indicator")
            )
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: Threshold | None = None) -> list[str]:
        return ["series", "season", "official", "seasons_used"] if obj else []

    def save_model(self, request: HttpRequest, obj: Threshold, form: Any, change: bool) -> None:
        if form.has_changed():
            obj.official = True
            obj.seasons_used = []
            obj.fingerprint = ""
        super().save_model(request, obj, form, change)
        refit_in_background(request)

    def delete_model(self, request: HttpRequest, obj: Threshold) -> None:
        self.delete_queryset(request, Threshold.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Threshold]) -> None:
        queryset.filter(official=True).delete()
        refit_in_background(request)

    def has_delete_permission(self, request: HttpRequest, obj: Threshold | None = None) -> bool:
        """A computed one follows the rates."""
        return (obj is None or obj.official) and super().has_delete_permission(request, obj)
