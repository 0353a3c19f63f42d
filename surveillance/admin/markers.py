from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from surveillance.actions.posts import markers as marker_actions
from surveillance.admin.base import refit_in_background, refusal_as_form_error
from surveillance.errors import Refusal
from surveillance.models import Marker
from surveillance.text.counting import marker_for


class MarkerForm(forms.ModelForm[Marker]):
    def clean_language(self) -> str:
        language = str(self.cleaned_data["language"]).lower()
        with refusal_as_form_error():
            marker_actions.check_language(language)
        return language

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("stem") and data.get("language"):
            try:
                data["stem"] = marker_actions.phrase_marker(data["stem"], data["language"])
            except Refusal as refusal:
                self.add_error("stem", str(refusal))
        return data


@admin.register(Marker)
class MarkerAdmin(admin.ModelAdmin[Marker]):
    form = MarkerForm
    list_display = ["stem", "language", "origin", "excluded"]
    list_filter = ["excluded", "origin", "language"]
    search_fields = ["stem"]
    actions = ["exclude_markers", "include_markers"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Marker], search_term: str
    ) -> tuple[QuerySet[Marker], bool]:
        """Also by the stems of what was typed."""
        found, _ = super().get_search_results(request, queryset, search_term)
        languages = set(queryset.values_list("language", flat=True)) if search_term else set()
        for language in languages:
            found |= queryset.filter(language=language, stem=marker_for(search_term, language))
        return found, False

    def get_fields(self, request: HttpRequest, obj: Marker | None = None) -> list[str]:  # type: ignore[override]
        return ["stem", "language", "origin", "excluded"] if obj else ["stem", "language"]

    def get_readonly_fields(self, request: HttpRequest, obj: Marker | None = None) -> list[str]:
        # Stored counts refer to the marker as it was.
        return ["stem", "language", "origin"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Marker | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Marker, form: Any, change: bool) -> None:
        if change:
            marker_actions.set_excluded([obj.pk], excluded=obj.excluded)
        else:
            marker_actions.add_markers([obj.stem], language=obj.language)
            obj.pk = Marker.objects.get(stem=obj.stem, language=obj.language).pk
        refit_in_background(request)

    @admin.action(description="Exclude from the models", permissions=["change"])
    def exclude_markers(self, request: HttpRequest, markers: QuerySet[Marker]) -> None:
        marker_actions.set_excluded(markers.values_list("pk", flat=True), excluded=True)
        refit_in_background(request)

    @admin.action(description="Include in the models", permissions=["change"])
    def include_markers(self, request: HttpRequest, markers: QuerySet[Marker]) -> None:
        marker_actions.set_excluded(markers.values_list("pk", flat=True), excluded=False)
        refit_in_background(request)
