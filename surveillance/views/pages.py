"""The public pages. They read stored results and fit nothing."""

from datetime import date

from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from surveillance.models import Estimate, Fit, Hold, Region, Scorecard, Summary
from surveillance.models.basis import rate_basis
from surveillance.models.outlook import direction, proven_forecasts
from surveillance.models.overview import overview
from surveillance.models.regions import UNIT_LABELS
from surveillance.models.results import ModelName
from surveillance.views.chart import region_chart, talk_chart
from surveillance.views.training import training_periods


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    regions = overview()
    context = {
        "estimated": [entry for entry in regions if entry.latest],
        "waiting": [entry for entry in regions if not entry.latest],
    }
    return render(request, "home.html", context)


@require_safe
def region(request: HttpRequest, code: str) -> HttpResponse:
    area, model = get_object_or_404(Region, code=code), request.GET.get("model", ModelName.DEFAULT)
    if model not in ModelName.values:
        raise Http404
    summary = Summary.objects.filter(region=area).first()
    hold = Hold.objects.filter(region=area).first()
    shown = summary is not None and not summary.lacks and not hold
    estimates = list(area.estimates.public().filter(model=model).order_by("day"))
    latest = estimates[-1] if estimates else None
    cards = {(card.model, card.of): card for card in area.scorecards.all()}
    card = cards.get((model, Scorecard.Of.ALL))
    fits = (
        list(Fit.objects.filter(region=area, current=True)) if latest and model != ModelName.HISTORY else []
    )
    periods = training_periods(area, fits)
    forecasts = proven_forecasts(latest, card) if latest else []
    thresholds = area.thresholds.filter(season=area.seasons.of(latest.day)).first() if latest else None
    basis = rate_basis(area)
    rates, unit = basis.official, UNIT_LABELS.get(basis.unit, "")
    chart = (
        region_chart(estimates, forecasts, rates, periods, thresholds, unit) if latest or len(rates) else None
    )
    context = {
        "region": area,
        "summary": summary,
        "model": model,
        "models": ModelName.choices if shown else [],
        "latest": latest,
        "direction": latest and direction(latest, card),
        "forecasts": forecasts,
        "thresholds": thresholds,
        "score": card and card.scores,
        "cards": [
            cards[name, of] for name in ModelName for of in Scorecard.Of.values[1:] if (name, of) in cards
        ],
        "unit": unit,
        "scheme": basis.scheme,
        "last_report": (date.fromordinal(rates.ends[-1]), rates.values[-1]) if len(rates) else None,
        "fits": fits,
        "periods": periods,
        "chart": chart,
        "hold": hold,
        "retractions": area.retractions.prefetch_related(
            Prefetch("estimates", Estimate.objects.filter(model=model).order_by("day"), "originals")
        ),
        "talk_chart": talk_chart(summary.talk) if summary and summary.talk and latest else None,
    }
    return render(request, "region.html", context)
