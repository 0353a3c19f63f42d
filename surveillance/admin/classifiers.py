"""Retraining, and the decision on its result."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from surveillance import tasks
from surveillance.actions.classifiers.retraining import adopt, discard, start_retraining
from surveillance.admin.base import (
    LanguageField,
    UploadAdmin,
    admin_page,
    counted_languages,
    refit_in_background,
)
from surveillance.classify.learning import MIN_LABELS
from surveillance.errors import Refusal
from surveillance.models import TrainedClassifier
from surveillance.models.classifiers import classifier_version


class RetrainForm(forms.Form):
    language = LanguageField(
        help_text="It learns from all of this language’s labelled posts and label files."
    )


@admin.register(TrainedClassifier)
class ClassifierAdmin(UploadAdmin):
    list_display = ["__str__", "status", "posts", "started_at"]
    change_list_template = "admin/classifier_list.html"
    upload_form = RetrainForm
    upload_title = "Retrain a classifier"
    upload_button = "Retrain"

    def get_queryset(self, request: HttpRequest) -> QuerySet[TrainedClassifier]:
        return TrainedClassifier.objects.defer("content")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        adopted = self.get_queryset(request).filter(status=TrainedClassifier.Status.IN_USE)
        in_use = [
            (language, adopted.filter(language=language).first(), bool(classifier_version(language)))
            for language in counted_languages()
        ]
        return super().changelist_view(request, {"in_use": in_use})

    def accept(self, request: HttpRequest, form: forms.Form) -> HttpResponse:
        candidate = start_retraining(form.cleaned_data["language"])
        tasks.retrain.later(candidate.pk)
        return redirect("admin:surveillance_trainedclassifier_change", candidate.pk)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        may_decide = request.user.has_perm("surveillance.change_trainedclassifier")
        if not (may_decide if request.method == "POST" else self.has_view_permission(request)):
            raise PermissionDenied
        candidate = self.row_or_404(request, object_id)
        if request.method != "POST":
            context = {"candidate": candidate, "may_decide": may_decide, "least_labels": MIN_LABELS}
            return admin_page(request, "admin/classifier.html", str(candidate), **context)
        try:
            if "adopt" in request.POST:
                adopt(candidate)
            elif "discard" in request.POST:
                discard(candidate)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        else:
            refit_in_background(request)
        return redirect(request.path)
