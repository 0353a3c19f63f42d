"""The admin's front page: what needs attention, this week's briefing, and how fresh each region's data is."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from django import template
from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Max
from django.urls import reverse
from django.utils import timezone

from surveillance.actions.operations.groups import ANALYSTS
from surveillance.classify.keywords import has_keyword
from surveillance.errors import without_options
from surveillance.figures import day
from surveillance.models import Hold, IssuedBriefing, Job, Post, PostLabel, Report, Run, TrainedClassifier
from surveillance.queries.briefings import this_monday, withdrawn_since
from surveillance.queries.concerns import MANY_ATTEMPTS, concerns
from surveillance.queries.status import Freshness, freshness, scheduler_is_alive

register = template.Library()

# Where each kind of concern is dealt with, by the first word of its key: the link's text, and the page.
REMEDIES = {
    "report": ("Upload a report", "report_add"),
    "signal": ("See the sources", "source_changelist"),
    "refresh": ("See the runs", "run_changelist"),
    "run": ("See the imports", "postimport_changelist"),
    "job": ("See the jobs", "job_changelist"),
    "feed": ("See the feeds", "feed_changelist"),
    "collector": ("See the live sources", "collector_changelist"),
}
NEWS = ("level", "correction")
LABEL_EVERY = timedelta(days=7)
# The front page looks no further back for posts to label, so that it opens at once.
LATEST_POSTS = 5000


class Item(NamedTuple):
    """One kind of thing to attend to. Fifty late states must not bury a failed job."""

    messages: list[str]
    action: str = ""
    url: str = ""
    is_fault: bool = False


register.simple_tag(freshness)


@register.inclusion_tag("admin/attention.html")
def attention(user: User, regions: list[Freshness]) -> dict[str, object]:
    items = [
        *_faults(user),
        *_concerns(regions),
        *_waiting(user),
        *_held(user),
        *_to_correct(user),
        *_to_label(user),
    ]
    return {"items": sorted(items, key=lambda item: not item.is_fault), "sends_mail": settings.SENDS_MAIL}


@register.inclusion_tag("admin/this_week.html")
def this_week() -> dict[str, object]:
    issues = _latest_issues()
    last_stored = Report.objects.filter(status=Report.Status.STORED).aggregate(at=Max("stored_at"))["at"]
    return {"monday": this_monday(), "issues": issues, "last_stored": last_stored}


def _latest_issues() -> list[IssuedBriefing]:
    """This week's, for each region that has one."""
    issues = IssuedBriefing.objects.filter(monday=this_monday()).select_related("region", "issued_by")
    return list({issue.region: issue for issue in issues.defer("html", "csv").order_by("pk")}.values())


def _page(name: str, *arguments: int) -> str:
    return reverse(f"admin:surveillance_{name}", args=arguments)


def _faults(user: User) -> Iterator[Item]:
    """Those that no alert is sent for, or not yet."""
    if not scheduler_is_alive():
        idle = "No scheduled task has run in the last hour, so nothing is refitted."
        yield Item([f"{idle} Are beat, the broker and a worker running?"], is_fault=True)
    if jobs := Job.objects.filter(attempts__lt=MANY_ATTEMPTS).exclude(error=""):
        messages = [f"The job {job} failed, and will be tried again: {job.error}" for job in jobs]
        yield Item(messages, "See the jobs", _page("job_changelist"), is_fault=True)
    shut_out = User.objects.filter(groups__name=ANALYSTS, is_active=True, is_staff=False)
    if user.has_perm("auth.change_user") and shut_out:
        messages = [
            f"{analyst} is in {ANALYSTS}, but cannot sign in without staff status." for analyst in shut_out
        ]
        yield Item(messages, "See the users", reverse("admin:auth_user_changelist"), is_fault=True)


def _concerns(regions: list[Freshness]) -> Iterator[Item]:
    by_kind = defaultdict(list)
    for concern in concerns(regions):
        by_kind[concern.key.split()[0]].append(without_options(concern.message))
    for kind, messages in by_kind.items():
        if kind in REMEDIES:
            action, page = REMEDIES[kind]
            yield Item(messages, action, _page(page), is_fault=True)
        else:
            yield Item(messages, is_fault=kind not in NEWS)


def _waiting(user: User) -> Iterator[Item]:
    """Work that only an analyst can take further."""
    if user.has_perm("surveillance.add_report"):
        for pk, name in Report.objects.filter(status=Report.Status.PREVIEW).values_list("pk", "name"):
            yield Item([f"{name} was uploaded, but not confirmed."], "Open it", _page("report_change", pk))
    if user.has_perm("surveillance.add_postimport"):
        for run in Run.objects.filter(status=Run.Status.PREVIEW):
            yield Item(
                [f"{run.subject} was uploaded, but not imported."],
                "Open it",
                _page("postimport_change", run.pk),
            )
    if user.has_perm("surveillance.change_trainedclassifier"):
        candidates = TrainedClassifier.objects.filter(status=TrainedClassifier.Status.CANDIDATE)
        for candidate in candidates.defer("content"):
            url = _page("trainedclassifier_change", candidate.pk)
            yield Item([f"{candidate} is waiting to be adopted or discarded."], "See its scores", url)


def _held(user: User) -> Iterator[Item]:
    """A hold has no end of its own, so one that is forgotten hides its region for good."""
    if user.has_perm("surveillance.view_hold") and (holds := Hold.objects.select_related("region")):
        messages = [
            f"{hold.region} has been held back since {day(timezone.localdate(hold.made_at))}."
            for hold in holds
        ]
        yield Item(messages, "See the holds", _page("hold_changelist"))


def _to_correct(user: User) -> Iterator[Item]:
    """This week's briefings whose figures were withdrawn. Those who were mailed one have not been told."""
    if not user.has_perm("surveillance.add_issuedbriefing"):
        return
    for issue in _latest_issues():
        if withdrawn_since(issue):
            url = f"{_page('issuedbriefing_add')}?region={issue.region.code if issue.region else ''}"
            yield Item([f"{issue} has figures that were withdrawn since."], "Issue it again", url)


def _to_label(user: User) -> Iterator[Item]:
    if not user.has_perm("surveillance.add_postlabel"):
        return
    if PostLabel.objects.filter(labelled_at__gt=timezone.now() - LABEL_EVERY).exists():
        return
    latest = Post.objects.order_by("-pk").values_list("location__region__language", "text", "label")
    unlabelled = defaultdict(set)
    for language, text, label in latest[:LATEST_POSTS]:
        if text and not label:
            unlabelled[language].add(text)
    for language, texts in sorted(unlabelled.items()):
        if has_keyword(list(texts), language).any():
            message = f"Flu posts in “{language}” are waiting, and none has been labelled this week."
            yield Item([message], "Label some", f"{_page('postlabel_add')}?language={language}")
