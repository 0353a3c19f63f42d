"""Upload, preview, confirm, and undo."""

from dataclasses import asdict, replace
from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.http import content_disposition_header

from surveillance.actions.reports import uploads
from surveillance.actions.reports.parsing import first_rows
from surveillance.actions.reports.preview import Preview, ValuesByDay
from surveillance.admin.base import UploadAdmin, admin_page, refit_in_background
from surveillance.admin.mapping_form import MappingForm
from surveillance.admin.upload_forms import (
    OptionsForm,
    ReportForm,
    ReportOptionsForm,
    TableForm,
    TableOptionsForm,
    TypedForm,
)
from surveillance.errors import Refusal, without_options
from surveillance.models import Region, Report
from surveillance.queries.status import refit_progress
from surveillance.readers import signals
from surveillance.readers.glimpses import glimpse_for
from surveillance.readers.reports import typed

KEPT_SHOWN = 50


@admin.register(Report)
class ReportAdmin(UploadAdmin):
    list_display = ["name", "status", "outcome", "uploaded_at"]
    list_filter = ["status"]
    search_fields = ["name"]
    upload_form = ReportForm
    upload_title = "Upload a report"
    upload_button = "Preview"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return Report.objects.select_related("uploaded_by").defer("content")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path(
                "table/",
                view(self.form_page),
                {"form_class": TableForm, "title": "Upload a count table"},
                name="upload-table",
            ),
            path(
                "type/",
                view(self.form_page),
                {"form_class": TypedForm, "title": "Type or correct rates"},
                name="type-rates",
            ),
            path("<int:pk>/file/", view(self.download), name="upload-file"),
            *super().get_urls(),
        ]

    def accept(self, request: HttpRequest, form: forms.Form) -> HttpResponse:
        report = uploads.begin_upload(
            **cast(OptionsForm, form).upload(), user=cast(User, request.user), may_ask="file" in form.fields
        )
        return redirect("admin:surveillance_report_change", report.pk)

    def download(self, request: HttpRequest, pk: int) -> HttpResponse:
        report = self.permitted_row(request, str(pk))
        headers = {
            "Content-Disposition": content_disposition_header(as_attachment=True, filename=report.name)
        }
        return HttpResponse(bytes(report.content), content_type="application/octet-stream", headers=headers)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        report = self.permitted_row(request, object_id)
        if request.method == "POST" and "reread" not in request.POST:
            try:
                return self._decide(request, report)
            except Refusal as refusal:  # The site has changed since the upload, or all of it was left out.
                messages.error(request, without_options(refusal))
                return redirect(request.path)
        if report.status != Report.Status.PREVIEW:
            context = {"report": report, "progress": refit_progress(report)}
            return admin_page(request, "admin/upload_record.html", report.name, **context)
        if request.method == "POST" or "sheet" in request.GET:
            return self._ask(request, report)
        try:
            return self._preview(request, report, uploads.preview_of(report))
        except Refusal as refusal:
            return self._ask(request, report, without_options(refusal))

    def _ask(self, request: HttpRequest, report: Report, problem: str = "") -> HttpResponse:
        """Shows the file's first rows, and takes what it lacks: a region, a unit, or which column is what."""
        form_class = TableOptionsForm if report.source_name else ReportOptionsForm
        meanings = signals.COLUMNS if report.source_name else typed.COLUMNS
        data = request.POST or None
        tables = first_rows(report)
        asked_for = [table for table in tables if table.sheet == request.GET.get("sheet")]
        glimpse = glimpse_for(report.mapping, asked_for or tables)
        form = form_class(data, initial={**asdict(report.options), "source": report.source_name})
        mapping_form = MappingForm(data, glimpse, meanings, report.mapping, among_sheets=len(tables) > 1)
        if form.is_valid() and mapping_form.is_valid():
            options = replace(form.options(), mapping=mapping_form.cleaned_data["mapping"])
            uploads.revise(report, options, source_name=form.source_name(), header=glimpse.key)
            return redirect(request.path)
        context = {
            "problem": problem,
            "form": form,
            "mapping_form": mapping_form,
            "sheets": [table.sheet for table in tables],
        }
        return admin_page(request, "admin/upload_questions.html", f"How to read {report.name}", **context)

    def _preview(self, request: HttpRequest, report: Report, preview: Preview) -> HttpResponse:
        names = dict(Region.objects.filter(code__in=preview.regions).values_list("code", "name"))
        names |= {change.key.region: change.region_name for change in preview.changes}
        context = {
            "report": report,
            "preview": preview,
            "kinds": preview.by_kind(),
            "kept": preview.kept[:KEPT_SHOWN],
            "charts": {name: _traces(*series) for name, series in preview.series.items()},
            "regions": sorted(names.values()),
        }
        return admin_page(request, "admin/upload_preview.html", f"Preview of {report.name}", **context)

    def _decide(self, request: HttpRequest, report: Report) -> HttpResponse:
        if "undo" in request.POST:
            uploads.undo(report, user=cast(User, request.user))
            messages.success(request, "The upload is undone.")
        elif "confirm" in request.POST:
            left_out = request.POST.getlist("leave_out")
            stored = uploads.confirm(report, overrule="overrule" in request.POST, left_out=left_out)
            messages.success(request, str(stored))
        elif "cancel" in request.POST:
            uploads.cancel(report)
        if not Report.objects.filter(pk=report.pk).exists():
            messages.info(request, "Nothing was changed.")
            return redirect("admin:surveillance_report_changelist")
        refit_in_background(request)
        return redirect(request.path)


def _traces(stored: ValuesByDay, given: ValuesByDay) -> list[dict[str, list[Any]]]:
    return [{"x": sorted(series), "y": [series[day] for day in sorted(series)]} for series in (stored, given)]
