"""Stores made-up results directly, for tests of what is said of them. Nothing is fitted."""

import csv
import io
import re
from datetime import date, timedelta
from html import unescape

import numpy as np
from django.utils import timezone

from surveillance.actions.refresh.recording import record
from surveillance.models import Estimate, Region, Scorecard, Series, Summary, Threshold
from surveillance.models.forecasts import pack_forecasts
from surveillance.models.packed_rates import pack_editions
from surveillance.nowcast.evidence import QUANTILE_LEVELS
from surveillance.nowcast.rates import Editions

LIMITS = (12.7, 19.0, 41.0, 60.0)
WEEK = timedelta(7)


def weeks_to(last, *values):
    """Rates by the last day of their week."""
    return {date.fromisoformat(last) - WEEK * back: value for back, value in enumerate(reversed(values))}


def store(code, rates, estimates, *, limits=LIMITS, rising=0.9, model="default", proven=(1, 2, 3), **summary):
    """As a refresh would, the record too. `estimates` are by ISO date, and the last has the forecasts."""
    region = Region.objects.get(code=code)
    series = Series.objects.get_or_create(
        region=region, indicator=summary.pop("indicator", "ili"), age="all"
    )[0]
    ends = np.array(sorted(day.toordinal() for day in rates))
    values = np.array([rates[day] for day in sorted(rates)], float)
    stored = Summary(
        series=series,
        refreshed_at=timezone.now(),
        packed_rates=pack_editions(Editions(ends, values, np.full(len(ends), np.nan))),
        **{"unit": "per_100k", **summary},
    )
    stored.save()
    series.estimates.filter(model=model).delete()
    for day, value in estimates.items():
        day = date.fromisoformat(day)
        this_week = region.week_system.start_of(day).toordinal() + 6
        weeks = [
            ((end - this_week) // 7, end, value * (0.5 + QUANTILE_LEVELS))
            for end in range(ends[-1] + 7, this_week + 29, 7)
        ]
        series.estimates.create(
            model=model,
            day=day,
            kind=Estimate.Kind.PUBLISHED if day > max(rates) else Estimate.Kind.BACKFILLED,
            signal_share=0,
            rising=rising,
            packed_forecasts=pack_forecasts(weeks),
            value=value,
            lower95=0.8 * value,
            lower50=0.9 * value,
            upper50=1.1 * value,
            upper95=1.2 * value,
        )
    scores = {
        "weeks": 30,
        "mae": 1.0,
        "last_report": None,
        "history": None,
        "rising": {"proven": True},
        "forecasts": [{"horizon": horizon, "proven": horizon in proven} for horizon in (1, 2, 3, 4)],
    }
    Scorecard.objects.update_or_create(series=series, model=model, of="all", defaults={"scores": scores})
    series.thresholds.all().delete()
    if limits:
        named = dict(zip(("epidemic", "medium", "high", "very_high"), limits, strict=False))
        Threshold.objects.create(series=series, season=region.seasons.of(day), **named)
    record([stored])
    return series


def text_of(html):
    return " ".join(unescape(re.sub("<[^>]*>", "", re.sub("</(li|h2|p)>", " ", html))).split())


def part(client, address, element):
    """The text of the element with this id, which must not hold another of its own kind."""
    found = re.search(
        rf'<(\w+)[^>]* id="{element}"[^>]*>(.*?)</\1>', client.get(address, follow=True).text, re.DOTALL
    )
    return text_of(found[2]) if found else None


def rows(client, address):
    return list(csv.DictReader(io.StringIO(client.get(address).text)))
