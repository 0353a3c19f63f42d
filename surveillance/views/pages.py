"""The public pages. They read stored results and fit nothing."""

from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from surveillance.models import Fit, Region, Summary
from surveillance.models.basis import rate_basis
from surveillance.models.overview import overview
from surveillance.models.regions import UNIT_LABELS
from surveillance.models.results import ModelName
from surveillance.views.assets import PLOTLY_VERSION
from surveillance.views.chart import region_chart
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
    area = get_object_or_404(Region, code=code)
    summary = Summary.objects.filter(region=area).first()
    shown = summary is not None and not summary.lacks
    estimates = list(area.estimates.filter(model=ModelName.PAPER).order_by("day")) if shown else []
    fits = list(Fit.objects.filter(region=area, model=ModelName.PAPER, current=True)) if shown else []
    basis = rate_basis(area)
    rates = basis.editions.known()[: 0 if basis.borrowed else None]
    periods = training_periods(estimates, fits)
    unit = UNIT_LABELS.get(basis.unit, "")
    context = {
        "region": area,
        "summary": summary,
        "latest": estimates[-1] if estimates else None,
        "score": summary.scores.get(ModelName.PAPER) if summary else None,
        "unit": unit,
        "scheme": basis.scheme,
        "last_report": (date.fromordinal(rates.ends[-1]), rates.values[-1]) if len(rates) else None,
        "fits": fits,
        "periods": periods,
        "chart": region_chart(estimates, rates, periods, unit) if estimates or len(rates) else None,
        "plotly_version": PLOTLY_VERSION,
    }
    return render(request, "region.html", context)
