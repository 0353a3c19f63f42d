"""Finding one's place."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from surveillance.indicators import INDICATORS
from surveillance.queries.search import search
from surveillance.views.choices import Choices

LONGEST = 100


@require_safe
def find(request: HttpRequest) -> HttpResponse:
    """A region's own name leads straight to it. With `part`, just the results come, for the home page."""
    text = request.GET.get("q", "").strip()[:LONGEST]
    indicator = Choices(request).indicator
    matches, suggestions = search(text, indicator) if text else ([], [])
    context = {
        "text": text,
        "matches": matches,
        "suggestions": suggestions,
        "indicator": indicator,
        "sought": f"estimate of {INDICATORS[indicator].name}" if indicator else "figures",
    }
    if "part" in request.GET:
        return render(request, "parts/matches.html", context)
    if len(matches) == 1 and matches[0].is_region and matches[0].entry:
        return redirect(matches[0].entry.series)
    return render(request, "find.html", context)
