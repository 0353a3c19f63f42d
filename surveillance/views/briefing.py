"""The weekly briefing: today's, one that was issued, or that of a past Monday."""

from collections import defaultdict
from datetime import date, timedelta
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from surveillance import figures
from surveillance.briefing.contents import Contents, contents_on
from surveillance.briefing.messages import NAMED_IN_PASSING
from surveillance.briefing.report import Report
from surveillance.exports import csv_file
from surveillance.models import Region
from surveillance.models.briefings import IssuedBriefing, briefing_address
from surveillance.queries.briefings import is_held_back, mondays_covered, this_monday, withdrawn_since
from surveillance.weeks import WeekSystem

WEEK = timedelta(7)
EARLIEST = date(1950, 1, 2)


class Briefing:
    """The one that an address names. Without a Monday, it has today's figures."""

    def __init__(self, request: HttpRequest, day: str) -> None:
        self.day = day
        self.covered = mondays_covered()
        self.asked_for = _region(request.GET.get("region", ""))
        self.monday = _monday(day) if day else this_monday()
        contents = contents_on(self.monday if day else timezone.localdate(), self.asked_for)
        self.report = Report(contents, self.monday)
        of_the_week = IssuedBriefing.objects.filter(monday=self.monday).select_related("region")
        self.issued_that_week = list(of_the_week.defer("html", "text", "csv"))
        self.issues = self._issues(contents)
        self.issue = self.issues[0] if self.issues else None
        if number := request.GET.get("issue"):
            self.issue = next((issue for issue in self.issues if str(issue.pk) == number), None)
            if self.issue is None:
                raise Http404
        self.is_held = bool(self.issue and is_held_back(self.issue))

    def _issues(self, contents: Contents) -> list[IssuedBriefing]:
        """The latest first. A report of the whole site is also that of its only country, or only region."""
        same = [self.asked_for, contents.region]
        if len(contents.lines) == 1:
            same.append(contents.lines[0].region)
        for region in same:
            if issues := [issue for issue in self.issued_that_week if issue.region == region]:
                return issues
        return []

    def _issued_elsewhere(self) -> dict[str, str]:
        """The names of the regions whose briefings of that week have been issued, by their addresses."""
        return {
            briefing_address(issue.region, self.monday): str(issue.region or "All regions")
            for issue in self.issued_that_week
        }

    def _html(self) -> str:
        if self.is_held:
            return ""
        return self.issue.html if self.issue else self.report.html()

    def context(self) -> dict[str, Any]:
        contents = self.report.contents
        monday = self.monday
        first, last = self.covered or (monday, monday)
        codes = {line.region.country for line in contents.everywhere}
        countries = [country for code, country in contents.geography.countries.items() if code in codes]
        is_another = contents.region and contents.region not in countries
        return {
            "title": f"Weekly briefing: {contents.region or 'all regions'}, {figures.day(monday)}",
            "monday": monday,
            "csv": reverse("briefing-csv", args=[self.day] if self.day else []),
            "day": self.day,
            "region": contents.region,
            "issue": self.issue,
            "other_issues": [other for other in self.issues if other != self.issue],
            "issued_elsewhere": self._issued_elsewhere(),
            "is_held": self.is_held,
            "html": self._html(),
            "corrections": _corrections(self.issue) if self.issue and not self.is_held else [],
            "is_old": monday < this_monday(),
            "earlier": briefing_address(self.asked_for, monday - WEEK) if monday > first else "",
            "later": briefing_address(self.asked_for, monday + WEEK) if monday < last else "",
            "latest": briefing_address(self.asked_for),
            "options": [contents.region, *countries] if is_another else countries,
            "has_options": is_another or len(countries) > 1,
        }


def _corrections(issue: IssuedBriefing) -> list[str]:
    """For each reason, the series whose figures have been withdrawn since it was issued."""
    by_reason = defaultdict(list)
    for statement in withdrawn_since(issue):
        by_reason[statement.withdrawn_because].append(str(statement.series))
    sentences = []
    for reason, names in sorted(by_reason.items()):
        whose = "; ".join(names) if len(names) <= NAMED_IN_PASSING else f"{len(names)} regions"
        sentences.append(f"{whose} – {reason}")
    return sentences


def _region(code: str) -> Region | None:
    if not code:
        return None
    if not code.isprintable():  # PostgreSQL refuses a NUL.
        raise Http404
    return get_object_or_404(Region, code=code)


def _monday(day: str) -> date:
    try:
        asked = date.fromisoformat(day)
    except ValueError:
        raise Http404 from None
    if not EARLIEST <= asked < this_monday() + WEEK:
        raise Http404
    return WeekSystem.ISO.start_of(asked)


@require_safe
def briefing(request: HttpRequest, day: str = "") -> HttpResponse:
    chosen = Briefing(request, day)
    if monday := _other_address(chosen):
        return redirect(briefing_address(chosen.asked_for, monday))
    return render(request, "briefing.html", chosen.context())


def _other_address(chosen: Briefing) -> date | None:
    """The Monday whose address the visitor should be at, if it is not this one."""
    if chosen.day:
        return None if chosen.day == chosen.monday.isoformat() else chosen.monday
    if not chosen.report.contents.lines and chosen.covered:
        _, last_monday = chosen.covered
        if last_monday != chosen.monday:
            return last_monday
    return chosen.monday if chosen.issue else None


@require_safe
def briefing_csv(request: HttpRequest, day: str = "") -> HttpResponse:
    chosen = Briefing(request, day)
    if chosen.is_held:
        raise Http404
    region = chosen.report.contents.region
    name = f"briefing-{region.code}-{chosen.monday}" if region else f"briefing-{chosen.monday}"
    return csv_file(name, chosen.issue.csv if chosen.issue else chosen.report.csv())
