from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from surveillance.actions.reports import import_report
from surveillance.admin.base import RecordAdmin, refit_in_background
from surveillance.errors import Refusal
from surveillance.models import Region, Report
from surveillance.models.regions import UNIT_LABELS
from surveillance.readers.reports.entries import Options, Unit
from surveillance.readers.sheets import check_size


class UploadForm(forms.Form):
    file = forms.FileField(help_text="CDC's ILINet.csv, an RCGP extract, or region,week_start,rate,unit.")
    region = forms.ModelChoiceField(
        Region.objects.all(), required=False, to_field_name="code", help_text="Only if the file does not say."
    )
    unit = forms.ChoiceField(
        choices={"": "---------", **UNIT_LABELS}, required=False, help_text="Only if the file does not say."
    )

    def options(self) -> Options:
        region, unit = self.cleaned_data["region"], self.cleaned_data["unit"]
        return Options(region.code if region else "", Unit(unit) if unit else None)


@admin.register(Report)
class ReportAdmin(RecordAdmin):
    list_display = ["name", "layout", "uploaded_at", "uploaded_by"]
    fields = ["name", "layout", "uploaded_at", "uploaded_by", "checksum"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return Report.objects.select_related("uploaded_by").defer("content")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("surveillance.add_report")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
        if form.is_valid():
            file = form.cleaned_data["file"]
            try:
                check_size(file.size)
                outcome = import_report(
                    name=file.name, content=file.read(), options=form.options(), user=cast(User, request.user)
                )
            except Refusal as refusal:
                form.add_error("file", f"{refusal} Nothing was stored.")
            else:
                messages.success(request, str(outcome))
                if outcome.changed_from:
                    refit_in_background(request)
                return redirect("admin:surveillance_report_changelist")
        context = {**self.admin_site.each_context(request), "title": "Upload a report", "form": form}
        return render(request, "admin/upload.html", context)
