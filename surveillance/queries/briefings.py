"""Which briefings there are, and which may be shown."""

from datetime import date, timedelta

from django.db.models import Max, Min, OuterRef, Subquery
from django.utils import timezone

from surveillance.models import IssuedBriefing, Statement, Summary
from surveillance.nowcast.catalogue import DEFAULT
from surveillance.queries.public import hidden_series, holds, public_estimates
from surveillance.queries.sharing import shared
from surveillance.weeks import WeekSystem


def this_monday() -> date:
    return WeekSystem.ISO.start_of(timezone.localdate())


@shared
def mondays_covered() -> tuple[date, date] | None:
    """The first and last that follow an estimate."""
    # Series by series, so that the index answers. Otherwise every estimate would be read.
    days = public_estimates().filter(series=OuterRef("series"), model=DEFAULT.name).values("day")
    ends = Summary.objects.aggregate(
        first=Min(Subquery(days.order_by("day")[:1])), last=Max(Subquery(days.order_by("-day")[:1]))
    )
    if ends["last"] is None:
        return None

    def monday_after(day: date) -> date:
        return min(WeekSystem.ISO.start_of(day + timedelta(weeks=1)), this_monday())

    return monday_after(ends["first"]), monday_after(ends["last"])


def is_held_back(issue: IssuedBriefing) -> bool:
    """Its words cannot be changed, so it is hidden whole while a region in it is held."""
    return issue.region_id in holds() or issue.series.filter(pk__in=hidden_series()).exists()


def withdrawn_since(issue: IssuedBriefing) -> list[Statement]:
    """For each of its series, what the site said when it was issued, if that has been withdrawn."""
    said = Statement.objects.filter(series__in=issue.series.all(), made_at__lte=issue.issued_at)
    last = said.values("series").annotate(last=Max("pk")).values("last")
    withdrawn = Statement.objects.filter(pk__in=last, withdrawn_at__gte=issue.issued_at)
    return list(withdrawn.select_related("series__region").defer("content"))
