from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from surveillance.actions.refresh.corrections import lift, retract
from surveillance.admin.base import refit_in_background
from surveillance.figures import day
from surveillance.models import Estimate, Hold, Note, Retraction
from surveillance.nowcast.catalogue import DEFAULT


@admin.register(Hold)
class HoldAdmin(admin.ModelAdmin[Hold]):
    """Deleting a hold releases the region. Either way, those that learn from it are refitted."""

    list_display = ["region", "reason", "made_by", "made_at"]
    autocomplete_fields = ["region"]

    def save_model(self, request: HttpRequest, obj: Hold, form: Any, change: bool) -> None:
        obj.made_by_id = request.user.pk or obj.made_by_id
        obj.save()
        refit_in_background(request)

    def delete_model(self, request: HttpRequest, obj: Hold) -> None:
        self.delete_queryset(request, Hold.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Hold]) -> None:
        queryset.delete()
        refit_in_background(request)


class RetractionForm(forms.ModelForm[Retraction]):
    """Sent once, it says what it would hide. Sent again unchanged, it is taken as confirmed."""

    confirmed = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors or data["first_day"] > data["last_day"]:
            return data
        extent = {name: data[name] for name in ("region", "indicator", "first_day", "last_day")}
        retraction = Retraction(**extent)
        if _is_repeated(retraction):
            raise forms.ValidationError("These days have been retracted already.")
        consequence = _consequence(retraction)
        if data["confirmed"] != consequence:
            self.data = {**dict(self.data.items()), "confirmed": consequence}
            raise forms.ValidationError(
                f"{consequence} The page will show your reason. Save again to confirm."
            )
        return data


def _is_repeated(retraction: Retraction) -> bool:
    """It would hide nothing more, and put a second correction on the page for good."""
    return Retraction.objects.filter(
        region=retraction.region,
        indicator__in=["", retraction.indicator],
        first_day__lte=retraction.first_day,
        last_day__gte=retraction.last_day,
        lifted_at=None,
    ).exists()


def _consequence(retraction: Retraction) -> str:
    period = retraction.first_day, retraction.last_day
    hidden = Estimate.objects.filter(series__in=retraction.series(), model=DEFAULT.name, day__range=period)
    to_come = ", and each that is still to come" if retraction.last_day >= retraction.region.today() else ""
    return (
        f"This hides the estimates of {retraction.region} from {day(retraction.first_day)} to "
        f"{day(retraction.last_day)}: {hidden.count():,} so far{to_come}."
    )


@admin.register(Retraction)
class RetractionAdmin(admin.ModelAdmin[Retraction]):
    """A correction is public, so it can be neither edited nor deleted."""

    form = RetractionForm
    list_display = [
        "region",
        "indicator",
        "first_day",
        "last_day",
        "reason",
        "made_by",
        "made_at",
        "lifted_at",
    ]
    autocomplete_fields = ["region"]
    actions = ["lift_retractions"]

    def get_fields(self, request: HttpRequest, obj: Retraction | None = None) -> list[str]:  # type: ignore[override]
        return ["region", "indicator", "first_day", "last_day", "reason", "lifted_at" if obj else "confirmed"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Retraction, form: Any, change: bool) -> None:
        obj.made_by_id = request.user.pk or obj.made_by_id
        retract(obj)
        refit_in_background(request)

    @admin.action(description="Lift: show the current estimates of these days again", permissions=["add"])
    def lift_retractions(self, request: HttpRequest, retractions: QuerySet[Retraction]) -> None:
        messages.success(request, f"Lifted: {lift(retractions)}. Each correction stays on its region’s page.")
        refit_in_background(request)


@admin.register(Note)
class NoteAdmin(admin.ModelAdmin[Note]):
    list_display = ["region", "day", "text"]
    autocomplete_fields = ["region"]
