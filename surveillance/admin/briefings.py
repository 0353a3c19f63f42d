"""An analyst adds a commentary to the week's briefing, and issues it."""

from datetime import date
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.html import format_html

from surveillance import tasks
from surveillance.actions.operations.briefings import awaiting_refit, issue, readers_of
from surveillance.admin.base import RecordAdmin, RegionField, admin_page
from surveillance.briefing.contents import contents_on
from surveillance.briefing.report import Report
from surveillance.errors import Refusal
from surveillance.models.briefings import MAX_COMMENTARY, IssuedBriefing, Subscription
from surveillance.models.text import publishable
from surveillance.queries.briefings import this_monday
from surveillance.weeks import WeekSystem

MOST_PARAGRAPHS = 3
FIRST_MONDAY = date(1950, 1, 2)  # No rate is older, and arithmetic on far earlier dates overflows.


class IssueForm(forms.Form):
    region = RegionField(required=False, help_text="A region or a whole country. Empty for the whole site.")
    monday = forms.DateField(
        initial=this_monday,
        widget=forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d"),
        help_text="This week’s briefing takes today’s figures, and an earlier one those of its Monday.",
    )
    commentary = forms.CharField(
        required=False,
        max_length=MAX_COMMENTARY,
        widget=forms.Textarea(attrs={"rows": 6, "cols": 80}),
        help_text=f"Anyone can read this. Up to {MAX_COMMENTARY} characters, so that it keeps to a page.",
    )

    def clean_monday(self) -> date:
        monday = WeekSystem.ISO.start_of(max(self.cleaned_data["monday"], FIRST_MONDAY))
        if monday > this_monday():
            raise forms.ValidationError("That week has not begun.")
        return monday

    def clean_commentary(self) -> str:
        paragraphs = [line.strip() for line in publishable(self.cleaned_data["commentary"]).splitlines()]
        if len(written := list(filter(None, paragraphs))) > MOST_PARAGRAPHS:
            raise forms.ValidationError(
                f"Use {MOST_PARAGRAPHS} paragraphs at most, so that it keeps to a page."
            )
        return "\n\n".join(written)

    def report(self) -> Report:
        monday = self.cleaned_data["monday"]
        day = timezone.localdate() if monday == this_monday() else monday
        contents = contents_on(day, self.cleaned_data["region"])
        if not contents.lines:
            raise Refusal("There is no estimate for that region and week.")
        return Report(contents, monday, self.cleaned_data["commentary"])


def _check_refitted(report: Report) -> None:
    """Otherwise the figures from before this morning's upload would be mailed, and kept for good."""
    if report.monday == this_monday() and awaiting_refit(report.series()):
        tasks.catch_up.later()  # A command's import starts no refit of its own.
        raise Refusal(
            "The latest upload is not in the figures yet. They are being refitted: try again shortly."
        )


@admin.register(IssuedBriefing)
class BriefingAdmin(RecordAdmin):
    list_display = ["__str__", "issued_at", "issued_by", "mailed_at", "page"]
    list_select_related = ["region", "issued_by"]
    fields = ["region", "monday", "commentary", "issued_at", "issued_by", "mailed_at", "page"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[IssuedBriefing]:
        return IssuedBriefing.objects.defer("html", "csv")

    @admin.display
    def page(self, briefing: IssuedBriefing) -> str:
        return format_html('<a href="{}">Read it</a>', briefing.get_absolute_url())

    def has_add_permission(self, request: HttpRequest) -> bool:
        return admin.ModelAdmin.has_add_permission(self, request)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = IssueForm(request.POST) if request.method == "POST" else IssueForm(initial=request.GET.dict())
        if form.is_valid():
            try:
                report = form.report()
                _check_refitted(report)
                if "issue" in request.POST:
                    return self._issue(request, report)
                return render(request, "briefing.html", {"html": report.html(), "is_preview": True})
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        return admin_page(request, "admin/issue_briefing.html", "Issue a briefing", form=form)

    def _issue(self, request: HttpRequest, report: Report) -> HttpResponse:
        briefing = IssuedBriefing(
            region=report.contents.region,
            monday=report.monday,
            commentary=report.commentary,
            html=report.html(),
            text=report.text(),
            csv=report.csv(),
            issued_by_id=request.user.pk,
        )
        with transaction.atomic():
            issue(briefing, report.series())
            tasks.mail_briefing.later(briefing.pk)
        if not settings.SENDS_MAIL:
            mailed = "This site sends no mail."
        elif readers := readers_of(briefing):
            mailed = f"It is being mailed to {', '.join(readers)}."
        else:
            mailed = "Nobody has asked for it by mail."
        messages.success(request, f"{briefing} is issued. {mailed}")
        return redirect("admin:surveillance_issuedbriefing_changelist")


@admin.register(Subscription)
class SubscriptionAdmin(admin.ModelAdmin[Subscription]):
    """Analysts see and change only their own."""

    autocomplete_fields = ["region"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Subscription]:
        wishes = Subscription.objects.select_related("user", "region")
        return wishes if getattr(request.user, "is_superuser", False) else wishes.filter(user=request.user.pk)

    def save_model(self, request: HttpRequest, obj: Subscription, form: Any, change: bool) -> None:
        if not change:
            obj.user_id = request.user.pk or obj.user_id
        obj.save()
        Subscription.objects.filter(user=obj.user, region=obj.region).exclude(pk=obj.pk).delete()
        if not obj.user.email:
            messages.warning(request, "Your account has no e-mail address. Ask an administrator to add one.")
