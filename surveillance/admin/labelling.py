"""Labelling posts, and uploading label files."""

from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from surveillance.actions.classifiers.labelling import add_label_file, label_post, least_certain
from surveillance.admin.base import LanguageField, UploadAdmin, admin_page, counted_languages, uploaded
from surveillance.models import LabelFile, Post, PostLabel

CHOICES = {
    "own-infection": "The author is ill",
    "others-infection": "Someone else is ill",
    "own-awareness": "The author’s worry, vaccine or past illness",
    "general-awareness": "Other talk about flu",
    "unrelated": "News, a joke, or not flu",
    "unsure": "Cannot tell",
}
POSTS_AT_ONCE = 25


class VerdictForm(forms.Form):
    post = forms.ModelChoiceField(Post.objects.exclude(text=None))
    meaning = forms.ChoiceField(choices=CHOICES)


@admin.register(PostLabel)
class PostLabelAdmin(admin.ModelAdmin[PostLabel]):
    list_display = ["text", "related", "infection", "about_self", "labelled_by"]
    fields = ["text", "related", "infection", "about_self"]
    readonly_fields = ["text"]
    list_select_related = ["post", "labelled_by"]

    @admin.display
    def text(self, label: PostLabel) -> str:
        return (label.post.text or "")[:500]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if request.method == "POST":
            form = VerdictForm(request.POST)
            if form.is_valid():
                label_post(form.cleaned_data["post"], form.cleaned_data["meaning"], cast(User, request.user))
            return HttpResponse(status=204 if form.is_valid() else 400)
        languages = counted_languages()
        language = request.GET.get("language", languages[0])
        queue = least_certain(language, POSTS_AT_ONCE) if language in languages else []
        context = {"queue": queue, "choices": CHOICES, "language": language, "languages": languages}
        return admin_page(request, "admin/labelling.html", "Label posts", **context)


class LabelFileForm(forms.Form):
    file = forms.FileField(
        help_text="JSON Lines with text, related, infection and self: true, false or null."
    )
    language = LanguageField()


@admin.register(LabelFile)
class LabelFileAdmin(UploadAdmin):
    list_display = fields = ("name", "language", "posts", "uploaded_at")
    upload_form = LabelFileForm

    def get_queryset(self, request: HttpRequest) -> QuerySet[LabelFile]:
        return LabelFile.objects.defer("content")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("surveillance.delete_labelfile")

    def accept(self, request: HttpRequest, form: forms.Form) -> HttpResponse:
        file = add_label_file(**uploaded(form), language=form.cleaned_data["language"])
        messages.success(request, f"{file.posts:,} labelled posts are stored. Retrain to use them.")
        return redirect(
            reverse("admin:surveillance_trainedclassifier_add", query={"language": file.language})
        )
