from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from shapely.geometry.base import BaseGeometry

from surveillance.actions.posts.outlines import give_outline
from surveillance.actions.posts.places import keep_in_its_area
from surveillance.admin.base import RecordAdmin, refit_in_background, refusal_as_form_error
from surveillance.models import Location, Region, Series
from surveillance.readers.geojson import read_outline
from surveillance.readers.sheets import check_size


class RegionForm(forms.ModelForm[Region]):
    outline_file = forms.FileField(
        label="Outline",
        required=False,
        help_text="GeoJSON, for maps and to place later posts. Countries and divisions have one built in.",
    )

    def clean_outline_file(self) -> BaseGeometry | None:
        if (file := self.cleaned_data["outline_file"]) is None:
            return None
        with refusal_as_form_error():
            check_size(file.size)
            return read_outline(file.read())

    def clean_country(self) -> str:
        typed: str = self.cleaned_data["country"].lower()
        code = "uk" if typed == "gb" else typed
        if not Region.objects.filter(country=code).exists():
            raise forms.ValidationError("No country has this code. Use the ISO one, such as fr, or uk.")
        return code

    def clean_parts(self) -> QuerySet[Region]:
        parts: QuerySet[Region] = self.cleaned_data["parts"]
        if self.instance.pk in Region.objects.within(part.pk for part in parts):
            raise forms.ValidationError("A region cannot be a part of itself.")
        return parts


@admin.register(Region)
class RegionAdmin(admin.ModelAdmin[Region]):
    form = RegionForm
    list_display = ["name", "code", "kind", "language"]
    list_filter = ["kind"]
    search_fields = ["name", "code"]
    autocomplete_fields = ["parts"]

    def get_readonly_fields(self, request: HttpRequest, obj: Region | None = None) -> list[str]:
        if obj is None:
            return []
        # Stored rates would change their meaning.
        return ["code", "weeks"] if Series.objects.reported().filter(region=obj).exists() else ["code"]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if outline := form.cleaned_data.get("outline_file"):
            placed = give_outline(form.instance, outline)
            messages.info(request, f"With its outline, {form.instance} is {placed}.")
        if form.has_changed():
            refit_in_background(request)


@admin.register(Series)
class SeriesAdmin(RecordAdmin):
    """Reports make them. An administrator can set the scheme, so that a series follows another."""

    list_display = ["region", "indicator", "age", "unit", "scheme"]
    list_filter = ["indicator", "age"]
    readonly_fields = ["region", "indicator", "age", "unit"]
    search_fields = ["region__name", "region__code"]
    ordering = ["region__name", "indicator", "age"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Series]:
        return Series.objects.reported().select_related("region")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return admin.ModelAdmin.has_change_permission(self, request, obj)

    def save_model(self, request: HttpRequest, obj: Series, form: Any, change: bool) -> None:
        obj.save(update_fields=["scheme"])
        refit_in_background(request)


@admin.register(Location)
class LocationAdmin(admin.ModelAdmin[Location]):
    """A changed circle applies to later imports, as stored posts keep no coordinates."""

    list_display = ["name", "region", "latitude", "longitude", "radius_km"]
    search_fields = ["name"]
    autocomplete_fields = ["region", "also_in"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Location]:
        return Location.objects.exclude(latitude=None)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change:
            keep_in_its_area(form.instance)
        refit_in_background(request)
