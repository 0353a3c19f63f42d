from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from surveillance.briefing.contents import Line
from surveillance.indicators import DEFAULT_INDICATOR, INDICATORS, MODELLED
from surveillance.queries.overview import estimated_indicators, overview
from surveillance.situation.facts import Situation
from surveillance.situation.words import holiday
from surveillance.views.choices import Choices
from surveillance.views.home.sections import sections


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    indicator = Choices(request).indicator
    entries = overview(indicator)
    lines = [Line(entry.series, entry.situation) for entry in entries if entry.situation]
    situations = [line.situation for line in lines]
    newest = max(situations, key=lambda situation: situation.now.day, default=None)
    # A site whose results are all old says so at the top, and shows how things stood at their end.
    past: Situation | None = newest if newest and newest.is_stale else None
    shown = {situation.indicator for situation in situations}
    foremost = min(shown, key=MODELLED.index, default=DEFAULT_INDICATOR.code)
    context = {
        "measure": INDICATORS[indicator or foremost],
        "indicator": indicator,
        # With several indicators on it, the page without a choice is an overview of its own.
        "current_indicator": indicator or (foremost if len(shown) <= 1 else ""),
        "indicators": estimated_indicators(),
        "has_overview": bool(indicator) or len(shown) > 1,
        "sections": sections(lines, as_of=past.now.day + timedelta(1) if past else None),
        "waiting": [entry for entry in entries if not entry.situation and (entry.summary or not indicator)],
        "past": past,
        "holiday": holiday(situation for situation in situations if not situation.is_stale),
    }
    return render(request, "home.html", context)
