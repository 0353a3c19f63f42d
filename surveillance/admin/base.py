"""What the admin's pages share."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from surveillance import tasks
from surveillance.errors import Refusal, without_options
from surveillance.models import DailyCount, Region, Series
from surveillance.models.regions import validate_language
from surveillance.queries.evidence import regions_to_refresh
from surveillance.readers.sheets import check_size


class RegionFilter(admin.RelatedFieldListFilter):
    """Offers the regions that have a series. Django's own would search all the list's rows for them."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        regions = Region.objects.filter(pk__in=Series.objects.values("region"))
        return list(regions.values_list("pk", "name"))


class RecordAdmin(admin.ModelAdmin[Any]):
    """For rows that only actions may write."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class UploadAdmin(RecordAdmin):
    """Adding a row means handing a form to an action, which may refuse it."""

    upload_form: type[forms.Form]
    upload_title = "Upload a file"
    upload_button = "Upload"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return admin.ModelAdmin.has_add_permission(self, request)

    def accept(self, request: HttpRequest, form: forms.Form) -> HttpResponse:
        raise NotImplementedError

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return self.form_page(request, self.upload_form, self.upload_title)

    def permitted_row(self, request: HttpRequest, pk: str) -> Any:
        """Viewers may look at an upload; only those who may add one may act on it."""
        may_look = request.method != "POST" and self.has_view_permission(request)
        if not (may_look or self.has_add_permission(request)):
            raise PermissionDenied
        return self.row_or_404(request, pk)

    def row_or_404(self, request: HttpRequest, pk: str) -> Any:
        if (row := self.get_object(request, pk)) is None:
            raise Http404
        return row

    def form_page(self, request: HttpRequest, form_class: type[forms.Form], title: str) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if request.method == "POST":
            form = form_class(request.POST, request.FILES)
        else:  # As in the rest of the admin, a link may fill in fields.
            form = form_class(initial=request.GET.dict())
        if form.is_valid():
            try:
                return self.accept(request, form)
            except Refusal as refusal:
                form.add_error(None, f"{without_options(refusal)} Nothing was stored.")
        return admin_page(request, "admin/upload.html", title, form=form, button=self.upload_button)


class LanguageField(forms.CharField):
    def __init__(self, help_text: str = "An ISO 639 code, such as en or fr.") -> None:
        super().__init__(initial="en", validators=[validate_language], help_text=help_text)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).lower()


class RegionField(forms.ModelChoiceField[Region]):
    def __init__(self, *, required: bool = True, help_text: str = "") -> None:
        super().__init__(Region.objects.all(), to_field_name="code", required=required, help_text=help_text)

    @cached_property
    def shared_names(self) -> set[str]:
        """Georgia is a country and a state."""
        names = Counter(Region.objects.values_list("name", flat=True))
        return {name for name, regions in names.items() if regions > 1}

    def label_from_instance(self, region: Region) -> str:
        return f"{region.name} ({region.code})" if region.name in self.shared_names else region.name


@contextmanager
def refusal_as_form_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from None


def counted_languages() -> list[str]:
    return sorted(DailyCount.objects.values_list("language", flat=True).distinct()) or ["en"]


def uploaded(form: forms.Form) -> dict[str, Any]:
    """The name and content of a form's file."""
    file = form.cleaned_data["file"]
    check_size(file.size)
    return {"name": file.name, "content": file.read()}


def admin_page(request: HttpRequest, template: str, title: str, **context: object) -> HttpResponse:
    return render(request, template, {**admin.site.each_context(request), "title": title, **context})


def refit_in_background(request: HttpRequest) -> None:
    if regions_to_refresh().exists():
        messages.info(request, "The regions concerned are being refitted in the background.")
        tasks.catch_up.later()
