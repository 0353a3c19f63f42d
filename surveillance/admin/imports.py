"""Uploading an archive of posts, previewing it, following its import, and taking it out again."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from surveillance import tasks
from surveillance.actions.posts import previews, removal
from surveillance.actions.posts.archives import check_archive_size, kept_files
from surveillance.actions.posts.importing import begin_import
from surveillance.admin.base import RegionField, UploadAdmin, admin_page
from surveillance.admin.mapping_form import MappingForm
from surveillance.errors import Refusal, without_options
from surveillance.models import Archive, PostImport, Run
from surveillance.models.sources import MAX_NAME
from surveillance.queries.imports import imports_holding, posts_by_region
from surveillance.readers.posts.mapped import COLUMNS
from surveillance.readers.posts.opening import Opening
from surveillance.readers.posts.unpacking import chunks_of

Status = Run.Status


class DefaultRegionForm(forms.Form):
    region = RegionField(required=False, help_text="For posts that have no location.")


class ArchiveForm(DefaultRegionForm):
    file = forms.FileField(
        help_text="From Twitter, twarc, rtweet, snscrape, twint, Bluesky, Mastodon or Reddit, or any table "
        "of times and texts. It may be compressed, and up to 2 GB."
    )
    kind = forms.ChoiceField(
        label="The posts are",
        choices={"": "---------", "sample": "a sample of all posts", "filtered": "found by keyword"},
    )
    source = forms.CharField(
        max_length=MAX_NAME, required=False, help_text="Use one name for posts that were gathered in one way."
    )
    field_order = ["file", "kind", "region", "source"]


@admin.register(PostImport)
class PostImportAdmin(UploadAdmin):
    list_display = ["subject", "state", "counts_text", "source", "started_at"]
    list_select_related = ["source"]
    search_fields = ["subject"]
    upload_form = ArchiveForm
    upload_title = "Upload an archive of posts"
    upload_button = "Preview"

    @admin.display(description="status")
    def state(self, run: Run) -> str:
        return f"{run.status_text}, with an error" if run.error else run.status_text

    def get_queryset(self, request: HttpRequest) -> QuerySet[PostImport]:
        return PostImport.objects.filter(kind=Run.Kind.POSTS)

    def accept(self, request: HttpRequest, form: forms.Form) -> HttpResponse:
        given = form.cleaned_data
        file = given["file"]
        check_archive_size(file.size)
        run = begin_import(
            file.name,
            source_name=given["source"],
            region=given["region"],
            filtered=given["kind"] == "filtered",
        )
        previews.begin_preview(run, [(file.name, chunks_of(file.file))])
        return redirect("admin:surveillance_postimport_change", run.pk)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        run = self.permitted_row(request, object_id)
        may_act = self.has_add_permission(request)
        if request.method == "POST" and "reread" not in request.POST:
            return self._decide(request, run)
        if run.status == Status.PREVIEW and may_act:
            return self._preview(request, run)
        has_archive = run.status != Status.PREVIEW and Archive.objects.filter(pk=run.pk).exists()
        context = {
            "run": run,
            "error": without_options(run.error),
            "busy": has_archive or run.status in (Status.ERASING, Status.UNDOING),
            "may_undo": may_act and run.status in removal.UNDOABLE,
            "relied_on": removal.imports_relying_on(run).exists(),
            "holders": imports_holding(run),
            "regions": [] if run.status == Status.UNDONE else posts_by_region(run),
        }
        return admin_page(request, "admin/post_import.html", run.subject, **context)

    def _decide(self, request: HttpRequest, run: Run) -> HttpResponse:
        try:
            with transaction.atomic():
                if "confirm" in request.POST:
                    if previews.confirm_preview(run):
                        tasks.cut_archive.later(run.pk)
                elif "cancel" in request.POST:
                    previews.cancel_preview(run)
                elif "undo" in request.POST:
                    removal.begin_undo(run)
                    tasks.remove_import.later(run.pk)
                elif "erase" in request.POST:
                    removal.begin_erasing(run)
                    tasks.remove_import.later(run.pk)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        if not Run.objects.filter(pk=run.pk).exists():
            messages.info(request, "Nothing was changed.")
            return redirect("admin:surveillance_postimport_changelist")
        return redirect(request.path)

    def _preview(self, request: HttpRequest, run: Run) -> HttpResponse:
        opening = Opening(kept_files(run.pk))
        data = request.POST or None
        glimpse = opening.glimpse()
        form = DefaultRegionForm(data, initial={"region": run.region})
        mapping_form = MappingForm(data, glimpse, COLUMNS, run.mapping) if glimpse else None
        if form.is_valid() and mapping_form and mapping_form.is_valid():
            previews.revise_preview(
                run,
                region=form.cleaned_data["region"],
                mapping=mapping_form.cleaned_data["mapping"],
                header=mapping_form.glimpse.key,
            )
            return redirect(request.path)
        sample = previews.first_records(run, opening)
        context = {
            "run": run,
            "sample": sample,
            # Later records may be better than the first, or settle how their dates are written.
            "may_import": sample.any_would_count or not opening.is_whole,
            "asking": not sample.any_would_count or data is not None,
            "form": form,
            "mapping_form": mapping_form,
        }
        return admin_page(request, "admin/post_preview.html", f"Preview of {run.subject}", **context)
