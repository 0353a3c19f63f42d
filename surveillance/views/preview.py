"""The picture that a link to a region shows in chats and on social sites."""

from datetime import date, timedelta

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from surveillance.drawing.card import Card
from surveillance.models.site import SIMULATED_LABEL
from surveillance.queries.public import is_simulated
from surveillance.situation.facts import Situation
from surveillance.views.charts.points import estimated_points, official_points
from surveillance.views.region_results import RegionResults

YEAR = timedelta(365)


@require_safe
def picture(request: HttpRequest, code: str) -> HttpResponse:
    results = RegionResults(request, code)
    situation = results.situation
    card = Card(
        title=results.region.name,
        level=situation.level if situation and not situation.is_stale else "",
        sentence=results.description,
        credit=_credit(situation),
        line=_last_year(results, situation) if situation else {},
    )
    return HttpResponse(card.png(), content_type="image/png")


def _credit(situation: Situation | None) -> str:
    if is_simulated():
        return f"Flu Detector: {SIMULATED_LABEL}"
    if situation is None:
        return "Flu Detector"
    if situation.now.official:
        return "Flu Detector: an official figure"
    return "Flu Detector: an estimate, not an official figure"


def _last_year(results: RegionResults, situation: Situation) -> dict[date, float]:
    """Official rates stand for their weeks, as the trend is told from those. Another model shows its own."""
    last_day = situation.now.day
    span = last_day - YEAR, last_day
    official = official_points(results.rates, span) if results.is_best else {}
    later = results.estimates.filter(day__gt=max(official, default=span[0]))
    points = estimated_points(later, situation.unit, weeks_of=results.region, latest=last_day)
    return official | {day: point.value for day, point in points.items()}
